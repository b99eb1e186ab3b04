import { gunzipSync } from "node:zlib";
import { parsedFiles } from "../../diff/parse/parsed-files.js";
import type { DocumentFiles, Side } from "../../diff/result.js";
import type { Parsed } from "../compare-page.js";
import type { FileIndex } from "../file-index.js";

/** Gzipped files by their hash. */
export type Contents = ReadonlyMap<string, Uint8Array>;

export function unzipped(gzip: Uint8Array): Buffer {
  return gunzipSync(gzip, { chunkSize: 1 << 20 });
}

export function bytesAt(path: string, index: FileIndex, contents: Contents): Buffer | undefined {
  const gzip = contents.get(index.get(path)?.hash ?? "");
  return gzip && unzipped(gzip);
}

/** A workspace at one moment, as one side of many comparisons. It parses each file once for all of them. */
export class Snapshot {
  readonly read: DocumentFiles["read"];

  constructor(
    readonly index: FileIndex,
    contents: Contents,
    side: Side,
  ) {
    this.read = parsedFiles(side, (path) => bytesAt(path, index, contents));
  }

  has(path: string): boolean {
    return Boolean(this.index.get(path)?.hash);
  }

  open(root: string): Parsed {
    return { document: this.read(root), files: { root, read: this.read } };
  }
}
