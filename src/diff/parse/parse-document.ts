import { isUtf8 } from "node:buffer";
import { DocumentError } from "../document-error.js";
import { parseJson } from "./json-text.js";
import { MAX_BYTES, tooLarge } from "./limits.js";
import { parseYaml } from "./yaml-text.js";

/** Reads JSON or YAML within the limits on size, nesting and aliases. It does not ask what kind of document that is. */
export function parseDocument(input: string | Uint8Array, fileName?: string): unknown {
  const refuse = (reason: string) => new DocumentError("invalid_document", reason, { file: fileName });
  if (Buffer.byteLength(input) > MAX_BYTES) throw tooLarge(fileName);
  if (typeof input !== "string" && !isUtf8(input)) throw refuse("It is not UTF-8 text. Save it as UTF-8.");

  const text = (
    typeof input === "string" ? input : Buffer.from(input.buffer, input.byteOffset, input.length).toString()
  ).replace(/^\uFEFF/, "");
  const opening = text.trimStart().slice(0, 200);
  if (opening.includes("\0")) throw refuse("It holds NUL bytes, so it is not UTF-8 text. Save it as UTF-8.");
  if (/^<[!?a-z]/i.test(opening)) throw refuse("It is an HTML or XML page, not JSON or YAML. Save the raw document.");
  if (opening.startsWith("```")) throw refuse("It is wrapped in a Markdown code fence. Remove the ``` lines.");

  const document = opening && isJson(opening, fileName) ? parseJson(text, fileName) : parseYaml(text, fileName);
  if (document === undefined) throw refuse("It is empty. Give an OpenAPI document, a JSON Schema or an MCP tool list.");
  return document;
}

/** Broken JSON is often valid YAML with another meaning, so what looks like JSON is held to JSON's syntax. */
function isJson(opening: string, fileName = ""): boolean {
  if (/\.json$/i.test(fileName)) return /^[[{/]/.test(opening);
  return !/\.ya?ml$/i.test(fileName) && /^(\[\s*)*(\{\s*"|\[\s*\[)/.test(opening);
}
