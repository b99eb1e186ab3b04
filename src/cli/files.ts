import { createWriteStream, existsSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { getSystemErrorMap } from "node:util";

/** A system error as one sentence about the file that the user named. Any other error stays as it is. */
export function cannot(verb: "read" | "write", file: string): (error: unknown) => never {
  return (error) => {
    const errno = error instanceof Error && "errno" in error ? Number(error.errno) : 0;
    const [code, reason] = getSystemErrorMap().get(errno) ?? [];
    if (!reason) throw error;
    throw new Error(`Cannot ${verb} ${file}: ${code === "EISDIR" ? "it is a folder" : reason}. Check the path.`);
  };
}

/** The file gets its name last, so that a failure leaves what was there before. */
export async function replaceFile(
  file: string,
  content: Iterable<string> | AsyncIterable<Uint8Array>,
  mode?: number,
): Promise<void> {
  const unfinished = `${file}.${process.pid}.unfinished`;
  try {
    await pipeline(content, createWriteStream(unfinished, { mode }));
    await rename(unfinished, file);
  } catch (error) {
    await rm(unfinished, { force: true });
    cannot("write", file)(error);
  }
}

/** The top of the git repository that an absolute path is in. It needs no git. */
export function repositoryTopOf(path: string): string | undefined {
  for (let folder = path; folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return folder;
  }
  return undefined;
}
