// What runs in a diff worker: everything whose cost grows with a document.
import { gunzipSync, gzipSync } from "node:zlib";
import { sha256 } from "../../base/ids.js";
import { LIMITS } from "../../base/limits.js";
import { storable } from "../../base/text.js";
import { parseDocument, referencedFiles } from "../../diff/index.js";
import { comparePage, type Unparsed } from "../compare-page.js";
import type { ComparisonPage, PageOptions } from "../types.js";
import { type Judgement, judge } from "./judge.js";
import { type Extracted, extracted, readPointer } from "./pointer.js";

export interface Upload {
  path: string;
  content: string | Uint8Array;
}

export interface InspectedFile {
  path: string;
  hash: string;
  size: number;
  gzip: Uint8Array;
  refs: string[];
}

/** One side of a comparison as it travels to a worker: inline text, or gzipped files by path. */
export type PackedSide = { text: string } | { root: string; files: Map<string, Uint8Array> };

interface Pair {
  before: PackedSide;
  after: PackedSide;
}

function unpack(side: PackedSide): Unparsed {
  if ("text" in side) return side;
  function bytesOf(path: string): Uint8Array | undefined {
    const gzip = "files" in side ? side.files.get(path) : undefined;
    return gzip && gunzipSync(gzip, { chunkSize: 1 << 20 });
  }
  return { root: side.root, bytesOf };
}

function inspectOne({ path, content }: Upload): InspectedFile {
  const refs = referencedFiles(parseDocument(content, path), path);
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  return {
    path,
    hash: sha256(bytes),
    size: bytes.length,
    gzip: gzipSync(bytes, { level: 3 }),
    // No file can have any other name.
    refs: refs.filter((ref) => ref.length <= LIMITS.pathCharacters && ref === storable(ref)),
  };
}

export const TASKS = {
  inspect: (uploads: Upload[]): InspectedFile[] => uploads.map(inspectOne),
  compare: ({ before, after, options }: Pair & { options: PageOptions }): ComparisonPage =>
    comparePage(unpack(before), unpack(after), options),
  judge: ({ before, after }: Pair): Judgement => judge(unpack(before), unpack(after)),
  extract: ({ path, gzip, pointer }: { path: string; gzip: Uint8Array; pointer: string }): Extracted =>
    extracted(readPointer(parseDocument(gunzipSync(gzip), path), pointer)),
};

export type Tasks = typeof TASKS;
