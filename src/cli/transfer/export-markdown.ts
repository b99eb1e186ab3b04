import { pipeline } from "node:stream/promises";
import { quoted, someOf } from "../../base/text.js";
import type { Specification } from "../../domain/specifications/specification.js";
import { replaceFile } from "../files.js";
import { asProject } from "../find-server.js";
import type { Outcome } from "../output.js";
import { sizeOf, withProgress } from "../progress.js";
import { markdownPage } from "./markdown-page.js";

/** By its id or its title. Without either, the project's only one. */
function choose(all: Specification[], wanted: string | undefined): Specification {
  const current = all.filter(({ status }) => status !== "archived");
  const planned = current.filter(({ kind }) => kind !== "inbox");
  const found =
    wanted === undefined
      ? ([planned, current].find(({ length }) => length > 0) ?? all)
      : all.filter(({ id, title }) => id === wanted || title.toLowerCase() === wanted.trim().toLowerCase());
  const [only] = found;
  if (only && found.length === 1) return only;
  if (all.length === 0) throw new Error("The project has no specification yet.");
  const choices = someOf(
    (only ? found : all).map(({ id, title }) => `${id} (${quoted(title)})`),
    20,
  );
  const problem = only ? "There are several specifications" : `There is no specification ${quoted(wanted ?? "")}`;
  throw new Error(`${problem}. Name one, as in "specyard export <id> --format markdown": ${choices}.`);
}

function pageOf(wanted: string | undefined): Promise<{ specificationId: string; page: string }> {
  const server = asProject();
  return withProgress("Reading the specification", async () => {
    const specification = choose(await server.all("list", { type: "specifications" }), wanted);
    const specificationId = specification.id;
    const all = <Item>(type: string): Promise<Item[]> => server.all("list", { type, specificationId });
    const page = markdownPage({
      specification,
      epics: await all("epics"),
      tickets: await all("tickets"),
      blueprints: await all("blueprints"),
    });
    return { specificationId, page };
  });
}

export async function markdownToStandardOutput(wanted: string | undefined): Promise<void> {
  await pipeline([(await pageOf(wanted)).page], process.stdout, { end: false });
}

export async function markdownToFile(wanted: string | undefined, file: string): Promise<Outcome> {
  const { specificationId, page } = await pageOf(wanted);
  await replaceFile(file, [page]);
  const bytes = Buffer.byteLength(page);
  return { data: { file, bytes, specificationId }, lines: [`Wrote ${sizeOf(bytes)} to ${file}.`] };
}
