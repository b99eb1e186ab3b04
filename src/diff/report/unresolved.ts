import { type Dangling, danglingReferences } from "../document/dangling.js";
import type { Document } from "../document/document.js";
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
export function reportOtherUnresolved(before: Document, after: Document, changes: Changes): void {
  const current = danglingReferences(after);
  if (current.size === 0) return;
  const earlier = danglingReferences(before);
  for (const [target, dangling] of current) {
    if (changes.reportsUnresolved(dangling.holder)) continue;
    const { reference, cause, holder } = dangling;
    const message = () => `the reference ${quote(reference)} ${cause} on both sides, and is taken as unchanged`;
    const remark: Finding = { code: "unresolved-ref", severity: "info", at: holder, message };
    changes.add(earlier.has(target) ? remark : unresolvedFinding(dangling));
  }
}
