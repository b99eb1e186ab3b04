// What runs in a diff worker: everything whose cost grows with a document.

import { gzipSync } from "node:zlib";
import { Refusal } from "../../base/errors.js";
import { sha256 } from "../../base/ids.js";
import { LIMITS } from "../../base/limits.js";
import { storable } from "../../base/text.js";
import { parseDocument, referencedFiles } from "../../diff/index.js";
import { comparePage, type Unparsed } from "../compare-page.js";
import type { FileEntry, FileIndex } from "../file-index.js";
import type { ComparisonPage, PageOptions } from "../types.js";
import { compareRevisions } from "./compare-documents.js";
import { kindOfFile } from "./file-kind.js";
import { judge } from "./judge.js";
import { type Extracted, extracted, readPointer } from "./pointer.js";
import { bytesAt, type Contents, unzipped } from "./snapshot.js";

export interface Upload {
  path: string;
  content: string | Uint8Array;
}

export interface InspectedFile extends FileEntry {
  hash: string;
  size: number;
  gzip: Uint8Array;
}

/** One side of a comparison as it travels to a worker: inline text, or a document among its files. */
type PackedSide = { text: string } | { root: string; index: FileIndex };

interface CompareJob {
  before: PackedSide;
  after: PackedSide;
  contents: Contents;
  options: PageOptions;
}

function unpack(side: PackedSide, contents: Contents): Unparsed {
  return "text" in side ? side : { root: side.root, bytesOf: (path) => bytesAt(path, side.index, contents) };
}

function inspectOne({ path, content }: Upload): InspectedFile {
  const parsed = parseDocument(content, path);
  const refs = referencedFiles(parsed, path);
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  return {
    path,
    hash: sha256(bytes),
    kind: kindOfFile(parsed),
    size: bytes.length,
    gzip: gzipSync(bytes, { level: 3 }),
    // No file can have any other name.
    refs: refs.filter((ref) => ref.length <= LIMITS.pathCharacters && ref === storable(ref)),
  };
}

function inspect(uploads: Upload[]): InspectedFile[] {
  const files = uploads.map(inspectOne);
  const limit = LIMITS.referencesPerUpload;
  if (files.reduce((sum, { refs }) => sum + refs.length, 0) <= limit) return files;
  const message = `The files of one upload refer to other files at most ${limit} times. Send them in parts.`;
  throw new Refusal("limit_exceeded", message, { limit });
}

export const TASKS = {
  inspect,
  compare: ({ before, after, contents, options }: CompareJob): ComparisonPage =>
    comparePage(unpack(before, contents), unpack(after, contents), options),
  compareRevisions,
  judge,
  extract: ({ path, gzip, pointer }: { path: string; gzip: Uint8Array; pointer: string }): Extracted =>
    extracted(readPointer(parseDocument(unzipped(gzip), path), pointer)),
};

export type Tasks = typeof TASKS;
