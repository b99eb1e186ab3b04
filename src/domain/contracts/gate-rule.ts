import type { GateRule } from "../../comparison/worker/judge.js";

/** What the gate refuses without an admin's approval. A reference that was unresolved before too is only `info`. */
export const NEEDS_APPROVAL: GateRule = { warnings: ["unresolved-ref", "unverified-change"] };
