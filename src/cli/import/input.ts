import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { MIB } from "../../base/limits.js";
import { cannot } from "../files.js";

const LARGEST_FILE = 128 * MIB;

/** The file or folder that a reader is given. A folder has no text. */
export interface Input {
  path: string;
  text: string;
}

export function kindOf(path: string): "file" | "folder" | undefined {
  try {
    return statSync(path).isDirectory() ? "folder" : "file";
  } catch {
    return undefined;
  }
}

export function readText(path: string): string {
  try {
    if (statSync(path).size > LARGEST_FILE)
      throw new Error(`${path} is over the limit of ${LARGEST_FILE / MIB} MiB. Split it.`);
    const bytes = readFileSync(path);
    if (!isUtf8(bytes) || bytes.subarray(0, 4).includes(0))
      throw new Error(`${path} is not UTF-8 text. Save it as UTF-8.`);
    return new TextDecoder().decode(bytes);
  } catch (error) {
    return cannot("read", path)(error);
  }
}

export function neighbourOf({ path }: Input, name: string): string | undefined {
  const beside = join(dirname(path), name);
  return kindOf(beside) === "file" ? readText(beside).replace(/\r\n?/g, "\n") : undefined;
}

export function folderNameOf({ path }: Input): string {
  return basename(dirname(resolve(path)));
}
