import type { Document } from "../document/document.js";
import { type Dangling, surveyReferences } from "../document/references.js";
import type { Changes } from "./changes.js";
import type { Finding } from "./finding.js";
import { quote } from "./wording.js";

/** The finding for a reference that only one side has. */
export function unresolvedFinding({ holder, reference, cause }: Dangling): Finding {
  const { side } = holder.file.document;
  const consequence = side === "after" ? "what it stands for" : "what it stood for before";
  const message = () => `the reference ${quote(reference)} ${cause}, so ${consequence} could not be compared`;
  return { code: "unresolved-ref", at: holder, message, [side]: reference };
}

/** Reports the unresolved references that no comparison met: in what is new, unused, or the same on both sides. */
export function reportOtherUnresolved(before: Document, current: Map<string, Dangling>, changes: Changes): void {
  if (current.size === 0) return;
  const earlier = surveyReferences(before).dangling;
  for (const [target, dangling] of current) {
    if (changes.reportsUnresolved(dangling.holder)) continue;
    const { reference, cause, holder } = dangling;
    const message = () => `the reference ${quote(reference)} ${cause} on both sides, and is taken as unchanged`;
    const remark: Finding = { code: "unresolved-ref", circumstance: "onBothSides", at: holder, message };
    changes.add(earlier.has(target) ? remark : unresolvedFinding(dangling));
  }
}
