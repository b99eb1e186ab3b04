import type { ShownChange } from "../../comparison/types.js";
import type { DiffResult } from "../../diff/result.js";

/** What the gate found in one document. It is stored, so its shape is stored data. */
export interface ContractReport extends Omit<DiffResult, "kind">, Partial<Pick<DiffResult, "kind">> {
  path: string;
  /** The first few, those that need approval first. */
  changes: ShownChange[];
  /** No change that the gate refuses. */
  passed: boolean;
  /** It has such changes, the gate applies, and no admin has approved them all. */
  needsApproval: boolean;
  approval?: { by: string; reason: string };
  /** The revision that it was compared with, and the one that it became. */
  comparedWith: number;
  landedIn?: number;
}
