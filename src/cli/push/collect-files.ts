import { existsSync } from "node:fs";
import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { basename, dirname, join, relative, sep } from "node:path";
import { LIMITS, MIB } from "../../base/limits.js";
import { isInside } from "../../base/paths.js";
import { DocumentError, parseDocument, referencedFiles } from "../../diff/index.js";
import { MAX_BYTES, tooLarge } from "../../diff/parse/limits.js";
import { cannot, repositoryTopOf } from "../files.js";
import { isApiDocument, mayBeApiDocument } from "./is-api-document.js";

export interface Collected {
  /** By their paths in the workspace. */
  files: { path: string; content: string }[];
  /** Other JSON and YAML in the folders. */
  skipped: string[];
  /** Named by a `$ref`, but no file inside the root. */
  missing: string[];
}

interface Named {
  real: string;
  isFolder: boolean;
}

/** The named files, the API documents in the named folders, and all that those reference. */
export async function collectFiles(typed: string[], typedRoot?: string): Promise<Collected> {
  const named = await Promise.all(typed.map(locate));
  const root = typedRoot ? await realpath(typedRoot).catch(cannot("read", typedRoot)) : await rootOf(named);
  const pathOf = (file: string): string => relative(root, file).split(sep).join("/");
  const outside = named.find(({ real }) => !isInside(root, real));
  if (outside) throw new Error(`${outside.real} is outside ${root}. Give --root with a folder that holds every file.`);

  const wanted = new Set<string>();
  const others: string[] = [];
  for (const { real, isFolder } of named) {
    for await (const file of isFolder ? dataFilesIn(real) : [real]) {
      if (!isFolder || (await holdsApiDocument(file, pathOf(file)))) wanted.add(pathOf(file));
      else others.push(pathOf(file));
    }
  }
  if (wanted.size === 0) throw new Error(`There is no OpenAPI document or JSON Schema in ${typed.join(", ")}.`);

  const { files, missing } = await withReferences(root, wanted);
  return { files, missing, skipped: others.filter((path) => !wanted.has(path)) };
}

/** Adds to `wanted` as it goes, and a set visits what is added during the loop. */
async function withReferences(root: string, wanted: Set<string>): Promise<Omit<Collected, "skipped">> {
  const files: Collected["files"] = [];
  const missing = new Set<string>();
  let total = 0;
  for (const path of wanted) {
    const bytes = await read(join(root, path), path);
    total += bytes.length;
    if (total > LIMITS.uploadBytes)
      throw new Error(`One push takes at most ${LIMITS.uploadBytes / MIB} MiB. Push in parts.`);
    for (const reference of referencedFiles(parseDocument(bytes, path), path)) {
      if (!wanted.has(reference)) ((await isFileInside(root, reference)) ? wanted : missing).add(reference);
    }
    files.push({ path, content: bytes.toString() });
  }
  return { files, missing: [...missing] };
}

/** A named link keeps its own name in the workspace. */
async function locate(typed: string): Promise<Named> {
  const isFolder = (await stat(typed).catch(cannot("read", typed))).isDirectory();
  return { isFolder, real: isFolder ? await realpath(typed) : join(await realpath(dirname(typed)), basename(typed)) };
}

/** The git repository, so that a file has one path from wherever it is pushed; else the working directory; else its folder. */
async function rootOf([first]: Named[]): Promise<string> {
  const workingDirectory = await realpath(".");
  const start = !first ? workingDirectory : first.isFolder ? first.real : dirname(first.real);
  return repositoryTopOf(start) ?? (isInside(workingDirectory, start) ? workingDirectory : start);
}

/** A reference never leads out of the root, not through a link either. */
async function isFileInside(root: string, path: string): Promise<boolean> {
  const file = join(root, path);
  return existsSync(file) && isInside(root, await realpath(file)) && (await stat(file)).isFile();
}

async function* dataFilesIn(folder: string): AsyncGenerator<string> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(cannot("read", folder));
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
    if (entry.isDirectory()) yield* dataFilesIn(join(folder, entry.name));
    else if (entry.isFile() && /\.(json|ya?ml)$/i.test(entry.name)) yield join(folder, entry.name);
  }
}

async function read(file: string, path: string): Promise<Buffer> {
  if ((await stat(file)).size > MAX_BYTES) throw tooLarge(path);
  return readFile(file).catch(cannot("read", path));
}

/** A broken API document stops the push. A folder's other files, such as a tsconfig.json with comments, do not. */
async function holdsApiDocument(file: string, path: string): Promise<boolean> {
  const bytes = await read(file, path);
  try {
    return isApiDocument(parseDocument(bytes, path));
  } catch (error) {
    if (error instanceof DocumentError && !mayBeApiDocument(bytes)) return false;
    throw error;
  }
}
