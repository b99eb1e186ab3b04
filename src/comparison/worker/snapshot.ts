import { gunzipSync } from "node:zlib";
import { DocumentError } from "../../diff/document-error.js";
import { parseDocument } from "../../diff/index.js";
import type { Side } from "../../diff/result.js";
import type { Parsed } from "../compare-page.js";
import type { FileIndex } from "../file-index.js";

/** Gzipped files by their hash. */
export type Contents = ReadonlyMap<string, Uint8Array>;

export function unzipped(gzip: Uint8Array): Buffer {
  return gunzipSync(gzip, { chunkSize: 1 << 20 });
}

/** A workspace at one moment, as one side of many comparisons. It parses each file once for all of them. */
export class Snapshot {
  private readonly parsed = new Map<string, unknown>();

  constructor(
    readonly index: FileIndex,
    private readonly contents: Contents,
    private readonly side: Side,
  ) {}

  readonly read = (path: string): unknown => {
    if (!this.parsed.has(path)) {
      const gzip = this.contents.get(this.index.get(path)?.hash ?? "");
      try {
        this.parsed.set(path, gzip && parseDocument(unzipped(gzip), path));
      } catch (error) {
        throw error instanceof DocumentError ? error.withSide(this.side) : error;
      }
    }
    return this.parsed.get(path);
  };

  has(path: string): boolean {
    return Boolean(this.index.get(path)?.hash);
  }

  open(root: string): Parsed {
    return { document: this.read(root), files: { root, read: this.read } };
  }
}
