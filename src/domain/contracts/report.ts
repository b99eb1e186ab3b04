import type { Judgement } from "../../comparison/worker/judge.js";

/** What the gate found in one document. It is stored on the ticket, so its shape is stored data. */
export interface ContractReport extends Omit<Judgement, "fingerprints" | "broken"> {
  path: string;
  /** No change that the gate refuses. */
  passed: boolean;
  /** It has such changes, the gate applies, and no admin has approved them all. */
  needsApproval: boolean;
  approval?: { by: string; reason: string };
  /** The revision that it was compared with, and the one that it became. */
  comparedWith: number;
  landedIn?: number;
}
