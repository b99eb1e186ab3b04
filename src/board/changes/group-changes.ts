import type { ShownChange } from "../api/types.js";

export interface OperationGroup {
  document?: string;
  /** None for a change to the document as a whole. */
  operations: string[];
  /** How many more the server left out. */
  more: number;
  changes: ShownChange[];
}

/** A change in a shared schema stands once, under all the operations that it reaches. */
export function byOperation(changes: ShownChange[]): OperationGroup[] {
  const groups = new Map<string, OperationGroup>();
  for (const change of changes) {
    const { document, operations = [], operationCount = operations.length } = change;
    const key = JSON.stringify([document, operations, operationCount]);
    const group = groups.get(key) ?? { document, operations, more: operationCount - operations.length, changes: [] };
    group.changes.push(change);
    groups.set(key, group);
  }
  return [...groups.values()];
}
