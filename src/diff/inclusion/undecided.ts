import type { Place } from "../document/place.js";
import type { Dangling } from "../document/references.js";
import { unresolvedFinding } from "../report/unresolved.js";
import type { Pair } from "./pair.js";

/** Reports the references that only one side has, and tells whether enough is known of `from` to go on. */
export function compareUnresolved(pair: Pair, ours: readonly Dangling[], theirs: readonly Dangling[]): boolean {
  if (ours.length + theirs.length === 0) return true;
  const lacking = (references: readonly Dangling[], others: readonly Dangling[]) => {
    const known = new Set(others.map(({ target }) => target));
    return references.filter(({ target }) => !known.has(target));
  };
  const onlyOurs = lacking(ours, theirs);
  const onlyTheirs = lacking(theirs, ours);
  const { before, after } = pair.inOrder(onlyOurs, onlyTheirs);
  for (const reference of after.length > 0 ? after : before) pair.undecided(unresolvedFinding(reference));
  return onlyOurs.length === 0;
}

export function cannotVerify(pair: Pair, at: Place, predicate: string): void {
  pair.undecided({ code: "unverified-change", at, message: (nameOf) => `${nameOf(at)} ${predicate}` });
}
