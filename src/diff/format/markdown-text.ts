import { oneLine } from "./report.js";

const ENTITIES: Record<string, string> = { "<": "&lt;", ">": "&gt;", "&": "&amp;", "@": "@&#8203;" };

/** Besides markup, this defuses the mentions and bare links that GitHub would act on. */
export function prose(text: string): string {
  return oneLine(text)
    .replace(/[\\`*_[\]|~#$]|:(?=\/\/)|(?<=www)\./gi, "\\$&")
    .replace(/[<>&@]/g, (character) => ENTITIES[character] ?? character);
}

/** A code span where that is plainly safe, and escaped prose otherwise. */
export function literal(text: string): string {
  return /[<`|[]/.test(text) ? prose(text) : code(text);
}

export function code(text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  const fence = "`".repeat(longestRun + 1);
  const padding = longestRun > 0 || text === "" ? " " : "";
  return fence + padding + oneLine(text) + padding + fence;
}
