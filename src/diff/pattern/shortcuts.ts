// The commonest questions can be settled from a pattern's text. Loading the automata takes longer than most comparisons.
import type { Allowance } from "./syntax.js";

const WORDS = /^(\^?)(?:([\w /-]*)|\(([\w /|-]*)\))(\$?)$/;
const MAY_MATCH_NO_TEXT = /[*?{]|\\[^dDsSwW.]|(^|[(|^])\$*([|)]|$)/;

/** Whether a text matches a pattern that is one word or a choice of words; undefined for any other pattern. */
export function matchWords(pattern: string, text: string, allowance: Allowance): boolean | undefined {
  const [matched, start, word = "", choice, end] = WORDS.exec(pattern) ?? [];
  if (matched === undefined) return undefined;
  const words = choice?.split("|") ?? [word];
  allowance.steps -= pattern.length + words.length * (text.length >> 4);
  if (start) return words.some((one) => (end ? text === one : text.startsWith(one)));
  return words.some((one) => (end ? text.endsWith(one) : text.includes(one)));
}

/** True only for patterns that plainly refuse the empty text. */
export function needsText(pattern: string): boolean {
  return !MAY_MATCH_NO_TEXT.test(pattern);
}
