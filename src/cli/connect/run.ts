import { isUtf8 } from "node:buffer";
import { existsSync } from "node:fs";
import { mkdir, readFile, realpath, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { type ClientName, type ClientSetup, clientSetups } from "../../base/clients.js";
import { messageOf, present } from "../../base/errors.js";
import { cannot, replaceFile } from "../files.js";
import { serverUrl } from "../find-server.js";
import type { Outcome } from "../output.js";
import { mergeJson } from "./merge-json.js";
import { mergeToml } from "./merge-toml.js";

export async function connect(client: ClientName, flags: { write?: boolean; json?: boolean }): Promise<Outcome> {
  const url = serverUrl();
  const setup = present(clientSetups(url).find(({ name }) => name === client));
  const { title, file, content, tokenAdvice } = setup;
  if (!flags.write) {
    // Apart from the configuration, so that it can be redirected.
    if (!flags.json) console.error(`For ${title}, put this in ${file}, or add --write. ${tokenAdvice}\n`);
    return { data: setup, lines: content.trimEnd().split("\n") };
  }
  const changed = await write(setup);
  const done = `${file} ${changed ? "now points" : "already points"} ${title} at ${url}/mcp.`;
  return { data: { ...setup, changed }, lines: [done, tokenAdvice] };
}

async function write({ file, content }: ClientSetup): Promise<boolean> {
  if (!existsSync(file)) {
    await mkdir(dirname(file), { recursive: true }).catch(cannot("write", file));
    await replaceFile(file, [content]);
    return true;
  }
  const before = await readFile(file).catch(cannot("read", file));
  const after = merged(file, before, content);
  if (before.equals(Buffer.from(after))) return false;
  // A link stays a link, and a private file private.
  await replaceFile(await realpath(file), [after], (await stat(file)).mode);
  return true;
}

function merged(file: string, bytes: Buffer, ours: string): string {
  if (!isUtf8(bytes)) throw new Error(`${file} was left as it is. Save it as UTF-8, then run this again.`);
  try {
    const text = bytes.toString();
    const mark = text.startsWith("\uFEFF") ? "\uFEFF" : "";
    const theirs = text.slice(mark.length);
    if (theirs.trim() === "") return mark + ours;
    return mark + (file.endsWith(".toml") ? mergeToml : mergeJson)(theirs, ours);
  } catch (error) {
    throw new Error(`${file} was left as it is: ${messageOf(error)}. Mend that, then run this again.`);
  }
}
