const SYNTAX = /\*\*\/|\*+|\?|\{[^{}]*,[^{}]*\}|[^\p{L}\p{N}]/gu;

/**
 * A file glob as a regular expression for Postgres. Brackets and parentheses are plain characters, as they are in
 * `app/(shop)/[id]/page.tsx`. A glob that names a folder also matches what is inside.
 */
export function globPattern(glob: string): string {
  return `^${translate(glob.replace(/^\.\/|\/$/g, ""))}(?:/.*)?$`;
}

function translate(glob: string): string {
  return glob.replace(SYNTAX, (token) => {
    if (token === "**/") return "(?:.*/)?";
    if (token.startsWith("*")) return token === "*" ? "[^/]*" : ".*";
    if (token === "?") return "[^/]";
    if (token.startsWith("{") && token.length > 1)
      return `(?:${token.slice(1, -1).split(",").map(translate).join("|")})`;
    return /[ -~]/.test(token) ? `\\${token}` : token;
  });
}
