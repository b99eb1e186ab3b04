import { text } from "node:stream/consumers";
import { messageOf } from "../../base/errors.js";
import { asProject } from "../find-server.js";
import type { Outcome } from "../output.js";
import { withProgress } from "../progress.js";

export async function call(tool: string, json = "{}"): Promise<Outcome> {
  const server = asProject();
  const body = json === "-" ? await text(process.stdin) : json;
  try {
    JSON.parse(body);
  } catch (error) {
    throw new Error(
      `The arguments are not JSON (${messageOf(error)}). Give one object in single quotes: '{"limit": 5}'`,
    );
  }
  const response = await withProgress(`Calling ${tool}`, () =>
    server.send("POST", `/api/v1/tools/${encodeURIComponent(tool)}`, { body }),
  );
  const data = await server.read<{ passed?: unknown }>(response);
  const nextOffset = response.headers["specyard-next-offset"];
  if (nextOffset) console.error(`There are more. Read on with "offset": ${Number(nextOffset)}.`);
  const shown = typeof data === "string" ? data : JSON.stringify(data, null, 2);
  return { data, lines: shown.split("\n"), failed: data.passed === false };
}
