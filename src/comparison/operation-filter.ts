import type { Change } from "../diff/result.js";

const has = (text: string) => (operation: string) => operation.toLowerCase().includes(text.toLowerCase());

/** The changes that reach this operation or, if none does, one with this text in its name. */
export function reaching<Each extends Change>(text: string | undefined, changes: readonly Each[]): readonly Each[] {
  if (text === undefined) return changes;
  const exact = changes.filter(({ operations }) => operations?.includes(text));
  return exact.length > 0 ? exact : changes.filter(({ operations }) => operations?.some(has(text)));
}

/** A long list of operations is cut, and the ones that were asked for must stay. */
export function withFirst<Each extends Change>(text: string | undefined, change: Each): Each {
  if (text === undefined) return change;
  const rank = (operation: string): number => Number(operation === text) + Number(has(text)(operation));
  return { ...change, operations: change.operations?.toSorted((a, b) => rank(b) - rank(a)) };
}
