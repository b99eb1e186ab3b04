/** Whether a path matches a pattern, in which `*` stands for text within a segment and `**` for any segments. */
export function matchesGlob(pattern: string, path: string): boolean {
  const matchesSegment = (wanted: string, segment: string) =>
    wildcardMatch([...wanted], [...segment], "*", (one, other) => one === other);
  return wildcardMatch(segmentsOf(pattern), segmentsOf(path), "**", matchesSegment);
}

/** The names of path parameters never reach the wire, and other pattern languages would take them for choices. */
function segmentsOf(path: string): string[] {
  return path
    .replace(/\{[^{}/]*\}/g, "{}")
    .split("/")
    .filter(Boolean);
}

/** Goes back only to the last wildcard, so no pattern takes more than quadratic time. */
function wildcardMatch(
  pattern: string[],
  items: string[],
  wildcard: string,
  matches: (wanted: string, item: string) => boolean,
): boolean {
  let next = 0;
  let afterWildcard = -1;
  let resumeAt = 0;
  for (let at = 0; at < items.length; ) {
    const wanted = pattern[next];
    if (wanted === wildcard) [afterWildcard, resumeAt] = [++next, at];
    else if (wanted !== undefined && matches(wanted, items[at] ?? "")) [next, at] = [next + 1, at + 1];
    else if (afterWildcard < 0) return false;
    else [next, at] = [afterWildcard, ++resumeAt];
  }
  return pattern.slice(next).every((rest) => rest === wildcard);
}
