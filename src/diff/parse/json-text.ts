import { DocumentError } from "../document-error.js";
import { jsonScanner } from "../libraries.js";
import { jsonOffsets } from "./json-offsets.js";
import { checkDepth, MAX_DEPTH, tooDeep } from "./limits.js";
import { rememberText } from "./positions.js";

export function parseJson(text: string, file?: string): unknown {
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch (error) {
    throwFirstFault(text, file);
    throw new DocumentError("invalid_document", `Invalid JSON: ${String(error)}`, { file });
  }
  checkDepth(document, file);
  rememberText(document, text, (paths) => jsonOffsets(text, paths));
  return document;
}

/** JSON.parse does not always say where it stopped, so a slower scanner finds the line. */
function throwFirstFault(text: string, file?: string): void {
  const { visit, printParseErrorCode } = jsonScanner();
  let depth = 0;
  const open = (): void => {
    if (++depth > MAX_DEPTH) throw tooDeep(file);
  };
  const close = (): void => {
    depth--;
  };
  const onError = (code: number, offset: number, _length: number, line: number): never => {
    const fault = printParseErrorCode(code).replace(/\B[A-Z]/g, " $&");
    const reason = `Invalid JSON: ${explain(text, offset) ?? fault.toLowerCase()}. Correct the syntax there.`;
    throw new DocumentError("invalid_document", reason, { file, line: line + 1 });
  };
  const visitor = { onObjectBegin: open, onArrayBegin: open, onObjectEnd: close, onArrayEnd: close, onError };
  visit(text, visitor, { disallowComments: true });
}

function explain(text: string, offset: number): string | undefined {
  const rest = text.slice(offset, offset + 7);
  if (rest === "") return "the text ends too early";
  if (/^\/[/*]/.test(rest)) return "comments are not allowed";
  if (/^[\]}]/.test(rest) && text.slice(0, offset).trimEnd().endsWith(",")) return "a trailing comma is not allowed";
  return rest === "<<<<<<<" ? "a merge conflict is unresolved" : undefined;
}
