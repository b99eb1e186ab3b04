import { applyEdits, type JSONPath, modify, type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { placeName } from "../../base/json-pointer.js";
import { isObject } from "../../tools/core/repair.js";

/** Each of these in an earlier entry would name another way to the server, and win over `url`. */
const OTHER_TRANSPORTS = ["command", "args", "httpUrl"];

/** Sets what `ours` holds in JSON that may have comments. Everything else stays as it was typed. */
export function mergeJson(theirs: string, ours: string): string {
  const formattingOptions = indentationOf(theirs);
  let text = theirs;

  // A new member goes first, where it cannot come between a line and the comment at its end.
  function set(path: JSONPath, value: unknown, isArrayInsertion = false): void {
    const options = { formattingOptions, isArrayInsertion, getInsertionIndex: () => 0 };
    text = applyEdits(text, modify(text, path, value, options));
  }

  function merge(path: JSONPath, current: unknown, wanted: unknown): void {
    if (current === undefined || current === null || typeof wanted !== "object") {
      if (current !== wanted) set(path, wanted);
    } else if (Array.isArray(wanted) && Array.isArray(current)) {
      // VS Code's inputs, which are known by their id.
      const missing = wanted.filter(({ id }) => !current.some((input) => input?.id === id));
      for (const input of missing) set([...path, 0], input, true);
    } else if (isObject(wanted) && isObject(current)) {
      for (const [key, value] of Object.entries(wanted)) merge([...path, key], current[key], value);
      const stale = "url" in wanted ? OTHER_TRANSPORTS.filter((key) => key in current) : [];
      for (const key of stale) set([...path, key], undefined);
    } else {
      throw new Error(`${placeName(path) || "its content"} must be ${Array.isArray(wanted) ? "a list" : "an object"}`);
    }
  }

  merge([], parseStrictly(theirs), JSON.parse(ours));
  return text;
}

function parseStrictly(text: string): unknown {
  const errors: ParseError[] = [];
  const value = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return value;
  const line = text.slice(0, first.offset).split("\n").length;
  throw new Error(`line ${line} is not valid JSON (${printParseErrorCode(first.error)})`);
}

function indentationOf(text: string): { insertSpaces: boolean; tabSize: number } {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  return indent.startsWith("\t") ? { insertSpaces: false, tabSize: 4 } : { insertSpaces: true, tabSize: indent.length };
}
