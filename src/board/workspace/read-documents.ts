import { type FileWithPath, fromEvent } from "file-selector";

interface Document {
  path: string;
  content: string;
  size: number;
}

export interface Chosen {
  documents: Document[];
  /** How many of a folder's files were not taken. */
  leftOut: number;
}

/** The server's limit on one upload. Checked here too, so that a huge drop is never read into memory. */
const MOST_MEBIBYTES = 64;
const LOOKS_LIKE_A_DOCUMENT = /\.(json|ya?ml)$/i;
const IN_A_TOOLS_FOLDER = /\/(node_modules|\.[^/]+)\//;

const pathOf = (file: FileWithPath): string => (file.relativePath ?? file.name).replace(/^\.?\//, "");

function isTaken(path: string): boolean {
  return !path.includes("/") || (LOOKS_LIKE_A_DOCUMENT.test(path) && !IN_A_TOOLS_FOLDER.test(path));
}

async function read(file: FileWithPath): Promise<Document> {
  const path = pathOf(file);
  const bytes = await file.arrayBuffer();
  try {
    return { path, content: new TextDecoder("utf-8", { fatal: true }).decode(bytes), size: file.size };
  } catch (cause) {
    throw new Error(`${path} is not UTF-8 text. Save it as UTF-8 and try again.`, { cause });
  }
}

/** The files of a drop or a picker. Of a folder's, only the JSON and YAML ones, outside hidden folders and packages. */
export async function readDocuments(event: Event): Promise<Chosen> {
  const all = (await fromEvent(event)).filter((item) => item instanceof File);
  const files = all.filter((file) => isTaken(pathOf(file)));
  if (files.length === 0) throw new Error("There is no JSON or YAML file in that.");
  if (files.reduce((sum, { size }) => sum + size, 0) > MOST_MEBIBYTES * 2 ** 20) {
    throw new Error(`One upload holds at most ${MOST_MEBIBYTES} MiB. Send fewer files at once.`);
  }
  const documents = await Promise.all(files.map(read));
  return { documents: documents.sort((a, b) => a.path.localeCompare(b.path)), leftOut: all.length - files.length };
}
