import { Refusal } from "../../base/errors.js";
import { LIMITS } from "../../base/limits.js";
import { unique } from "../../base/lists.js";
import { quoted } from "../../base/text.js";

const SYNTAX = /(?:\*{2,}\/)+|\*+|\?|\{[^{}]*,[^{}]*\}|[^\p{L}\p{N}]/gu;

/**
 * A file glob as a regular expression for Postgres. Brackets and parentheses are plain characters, as they are in
 * `app/(shop)/[id]/page.tsx`. A glob that names a folder also matches what is inside.
 */
export function globPattern(glob: string): string {
  const pattern = translate(glob.replace(/^\.\/|\/$/g, ""));
  // The time that Postgres takes to compile a pattern grows steeply with its repeats and groups.
  const wildcards = pattern.match(/(?<!\\)(?:\*|\(\?:(?!\.))/g)?.length ?? 0;
  if (wildcards <= LIMITS.wildcardsPerGlob) return `^${pattern}(?:/.*)?$`;
  const limit = LIMITS.wildcardsPerGlob;
  const message = `A glob has at most ${limit} of *, ** and {a,b}, and ${quoted(glob)} has more. Simplify it.`;
  throw new Refusal("limit_exceeded", message, { limit });
}

function translate(glob: string): string {
  return glob.replace(SYNTAX, (token) => {
    if (token.startsWith("*")) return token.endsWith("/") ? "(?:.*/)?" : token === "*" ? "[^/]*" : ".*";
    if (token === "?") return "[^/]";
    if (token.startsWith("{") && token.length > 1) {
      return `(?:${unique(token.slice(1, -1).split(",")).map(translate).join("|")})`;
    }
    return /[ -~]/.test(token) ? `\\${token}` : token;
  });
}
