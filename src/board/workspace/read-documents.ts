import { type FileWithPath, fromEvent } from "file-selector";

export interface Document {
  path: string;
  content: string;
  size: number;
}

/** The server's limit on one upload. Checked here too, so that a huge drop is never read into memory. */
const MOST_MEBIBYTES = 64;
const LOOKS_LIKE_A_DOCUMENT = /\.(json|ya?ml)$/i;

const pathOf = (file: FileWithPath): string => (file.relativePath ?? file.name).replace(/^\.?\//, "");

async function read(file: FileWithPath): Promise<Document> {
  const [path, bytes] = [pathOf(file), await file.arrayBuffer()];
  try {
    return { path, content: new TextDecoder("utf-8", { fatal: true }).decode(bytes), size: file.size };
  } catch (cause) {
    throw new Error(`${path} is not UTF-8 text. Save it as UTF-8 and try again.`, { cause });
  }
}

/** The files of a drop or a file picker. Of a folder's files, only the JSON and YAML ones are taken. */
export async function readDocuments(event: Event): Promise<Document[]> {
  const files = (await fromEvent(event))
    .filter((item) => item instanceof File)
    .filter((file) => !pathOf(file).includes("/") || LOOKS_LIKE_A_DOCUMENT.test(file.name));
  if (files.length === 0) throw new Error("There is no JSON or YAML file in that.");
  if (files.reduce((sum, { size }) => sum + size, 0) > MOST_MEBIBYTES * 2 ** 20) {
    throw new Error(`One upload holds at most ${MOST_MEBIBYTES} MiB. Send fewer files at once.`);
  }
  return Promise.all(files.map(read));
}
