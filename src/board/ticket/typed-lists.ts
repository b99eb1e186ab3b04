/** A list pasted from elsewhere loses its bullets or numbers. */
export function linesOf(text = ""): string[] {
  return text
    .split("\n")
    .map((line) => line.replace(/^\s*([-*•]|\d{1,3}[.)])\s+/, "").trim())
    .filter(Boolean);
}

/** "#12, #14" and "12 14" name the same tickets. */
export function ticketsNamedIn(text = ""): string[] {
  return text
    .split(/[\s,;]+/)
    .filter(Boolean)
    .map((name) => name.replace(/^(?=\d+$)/, "#"));
}

export function tagsIn(text = ""): string[] {
  return text
    .split(",")
    .map((tag) => tag.trim())
    .filter(Boolean);
}
