import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { specyard } from "./process.js";
import { scratchFolder } from "./storage.js";

/** A new folder with these files. One that is no text or bytes is written as JSON. */
export async function folderWith(files = {}) {
  const folder = await scratchFolder();
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    await writeFile(join(folder, path), isRaw ? content : JSON.stringify(content));
  }
  return folder;
}

/** The built command, with these variables and in this folder. */
export function shell(environment, folder) {
  const run = (...args) => specyard(args, environment, folder);
  return {
    run,
    /** What a command that succeeds prints for people. */
    async text(...args) {
      const { code, stdout, stderr } = await run(...args);
      expect(code, stderr).toBe(0);
      return stdout;
    },
    async json(...args) {
      return JSON.parse(await this.text(...args, "--json"));
    },
    /** The one line of a command that ends in an error. Lines of progress may stand before it. */
    async error(...args) {
      const { code, stdout, stderr } = await run(...args);
      const complaint = stderr.replace(/^.* \(\d+ s\)\n/gm, "");
      expect({ code, stdout, complaint }).toEqual({ code: 2, stdout: "", complaint: expect.stringMatching(/^.+\n$/) });
      return complaint;
    },
  };
}
