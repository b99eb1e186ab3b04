import { memo } from "../memo.js";
import type { Keys } from "./positions.js";

/** A value that is looked for, or that holds some. */
interface Wanted {
  offset?: number;
  members: Map<string, Wanted>;
}

const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*){0,1000}`;
const STRING_START = new RegExp(STRING, "y");
const STRING_REST = /(?:\\.[^"\\]*){1,1000}/y;
/** Up to the next bracket outside a string. Repeats are bounded, so that no text can overflow the matcher's stack. */
const UNTIL_BRACKET = new RegExp(String.raw`[^"[\]{}]*(?:${STRING}"[^"[\]{}]*){0,1000}`, "y");
const SEPARATORS = /[\s,:]*/y;
const LITERAL = /[^\s,\]}]*/y;

/**
 * Finds values in text that is known to be valid JSON, in one pass that enters only what holds them. A general scanner
 * takes several times as long as parsing does.
 */
export function jsonOffsets(text: string, paths: readonly Keys[]): number[] {
  function after(pattern: RegExp, start: number): number {
    pattern.lastIndex = start;
    pattern.test(text);
    return pattern.lastIndex;
  }

  function afterString(start: number): number {
    let at = after(STRING_START, start);
    while (text[at] !== '"') at = after(STRING_REST, at);
    return at + 1;
  }

  function afterValue(start: number): number {
    if (text[start] === '"') return afterString(start);
    if (text[start] !== "{" && text[start] !== "[") return after(LITERAL, start);
    let at = start + 1;
    for (let depth = 1; depth > 0; ) {
      at = after(UNTIL_BRACKET, at);
      const next = text[at];
      if (next !== '"') depth += next === "{" || next === "[" ? 1 : -1;
      at = next === '"' ? afterString(at) : at + 1;
    }
    return at;
  }

  /** Reads the value at `start`, and returns where it ends. */
  function visit(start: number, wanted: Wanted | undefined): number {
    const isObject = text[start] === "{";
    if (!wanted?.members.size || !(isObject || text[start] === "[")) return afterValue(start);
    let at = after(SEPARATORS, start + 1);
    for (let index = 0; text[at] !== "}" && text[at] !== "]"; index++) {
      const keyEnd = isObject ? afterString(at) : at;
      const written = isObject ? text.slice(at + 1, keyEnd - 1) : `${index}`;
      const member = wanted.members.get(written.includes("\\") ? JSON.parse(`"${written}"`) : written);
      if (member) member.offset = at;
      at = after(SEPARATORS, visit(after(SEPARATORS, keyEnd), member));
    }
    return at + 1;
  }

  const start = after(SEPARATORS, 0);
  const root: Wanted = { members: new Map() };
  const trails = paths.map((keys) => {
    let wanted = root;
    return keys.map((key) => {
      wanted = memo(wanted.members, key, () => ({ members: new Map() }));
      return wanted;
    });
  });
  if (root.members.size > 0) visit(start, root);
  return trails.map((trail) => trail.findLast(({ offset }) => offset !== undefined)?.offset ?? start);
}
