import type { Place } from "../document/place.js";
import type { Message } from "../report/finding.js";
import type { ExampleHint, Pair } from "./pair.js";

interface Constraint {
  /** The keyword in `to` that `from` does not guarantee. */
  at: Place;
  /** Its counterpart in `from`, if there is one. */
  counterpart?: Place | undefined;
  /** What the keyword asks, to follow "must". */
  demand: string;
  /** In place of the demand, where it only changed. */
  change?: string | undefined;
  hint?: ExampleHint;
  detail?: unknown;
  /** Other keywords that decide what this one asks, as `if` does for `then`. */
  related?: readonly Place[];
}

/** Reports a constraint as tightened, or as relaxed when the question is asked backwards. */
export function reportConstraint(pair: Pair, constraint: Constraint): void {
  const { at: keyword, counterpart, demand, change, hint, detail, related = [] } = constraint;
  const at = pair.placeOf(counterpart, keyword);
  const predicate = change ?? `${pair.fromBefore ? "must now" : "no longer has to"} ${demand}`;
  const message: Message = (nameOf) => `${nameOf(at.parent ?? at)} ${predicate}`;
  const values = pair.inOrder(counterpart?.value, keyword.value);
  pair.mismatches.push({
    code: pair.rule("constraint-tightened"),
    at,
    message,
    ...values,
    detail,
    dependsOn: [keyword, ...(counterpart ? [counterpart] : []), ...related],
    hint: hint ?? { breaks: keyword },
  });
}
