export interface Position {
  /** From 1. */
  line: number;
  /** From 1, in UTF-16 units, as editors and SARIF count. */
  column: number;
}

/** The keys that lead from a document's root to one value. */
export type Keys = readonly string[];

/** For each value, the offset of its key, or its own for an item; else that of the nearest value around it. */
type FindOffsets = (paths: readonly Keys[]) => number[];

const texts = new WeakMap<object, { text: string; findOffsets: FindOffsets }>();

/** Keeps a parsed document's text for as long as the document lives. */
export function rememberText(document: unknown, text: string, findOffsets: FindOffsets): void {
  if (typeof document === "object" && document !== null) texts.set(document, { text, findOffsets });
}

/** Where some values of a document were written; none unless `parseDocument` read it. */
export function positionsIn(document: unknown, paths: readonly Keys[]): Position[] {
  const source = texts.get(Object(document));
  if (!source) return [];
  const { text } = source;
  const offsets = source.findOffsets(paths);
  const lineEnd = text.includes("\n") ? "\n" : "\r";
  const positions = new Map<number, Position>();
  let line = 1;
  let start = 0;
  let end = text.indexOf(lineEnd);
  for (const offset of offsets.toSorted((first, second) => first - second)) {
    for (; end >= 0 && end < offset; end = text.indexOf(lineEnd, start)) {
      line++;
      start = end + 1;
    }
    positions.set(offset, { line, column: offset - start + 1 });
  }
  return offsets.flatMap((offset) => positions.get(offset) ?? []);
}
