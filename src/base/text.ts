/** Postgres refuses NUL and lone surrogates, and pasted output has both. Each becomes U+FFFD. */
export function storable(text: string): string {
  return text.toWellFormed().replaceAll("\0", "\uFFFD");
}

/** A caller's own text, as a message repeats it: quoted, and never long. */
export function quoted(text: string): string {
  return JSON.stringify(shortened(text, 80));
}

/** The first few of a list, for a message. */
export function someOf(items: readonly string[], most = 10): string {
  const rest = items.length - most;
  return items.slice(0, most).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** The start of a text that may be long. */
export function shortened(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most).toWellFormed()}…` : text;
}
