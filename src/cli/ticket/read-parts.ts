import { parseDocument } from "../../diff/index.js";
import { readText } from "../import/input.js";

/** The file of `ticket split --parts`. The server checks each part. */
export function readParts(file: string): unknown[] {
  const text = readText(file);
  const parts = text.trim() === "" ? undefined : parseDocument(text, file);
  if (Array.isArray(parts)) return parts;
  throw new Error(`${file} must be a list of tickets, each with a title, as in: - title: Count failures`);
}
