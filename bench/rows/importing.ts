import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { newDatabase } from "../rig/cluster.js";
import type { Row } from "../rig/figure.js";
import { milliseconds } from "../rig/measure.js";
import { scratchFolder, startServer } from "../rig/server.js";

const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

/** Beads issues with a comment each. Every one waits for the one before it, which is the dearest shape. */
function issues(count: number): string {
  const lines = Array.from({ length: count }, (_, n) => ({
    id: `bd-${n}`,
    title: `Issue ${n}`,
    description: "What to build, and why. ".repeat(10),
    status: "open",
    dependencies: n === 0 ? [] : [{ depends_on_id: `bd-${n - 1}`, type: "blocks" }],
    comments: [{ author: "reviewer", text: "Keep it small." }],
  }));
  return lines.map((line) => JSON.stringify(line)).join("\n");
}

/** `specyard import --ready`, from the command to its end, and the same again when nothing is new. */
export const importing: Row = async (cluster) => {
  const server = await startServer(await newDatabase(cluster));
  async function timesFor(count: number): Promise<{ first: number; again: number }> {
    const { url, token } = await server.newProject();
    const file = join(scratchFolder(), "issues.jsonl");
    writeFileSync(file, issues(count));
    const env = { SPECYARD_URL: url, SPECYARD_TOKEN: token };
    const run = () => promisify(execFile)(process.execPath, [CLI, "import", file, "--ready"], { env });
    return { first: await milliseconds(run), again: await milliseconds(run) };
  }
  await timesFor(100);
  const small = await timesFor(1000);
  const large = await timesFor(10_000);
  const target = { atMost: 12 };
  return [
    {
      name: "Import of 10,000 issues",
      value: large.first,
      unit: "ms",
      baseline: { name: "1,000", value: small.first },
      target,
    },
    { name: "The same again", value: large.again, unit: "ms", baseline: { name: "1,000", value: small.again }, target },
  ];
};
