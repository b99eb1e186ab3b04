import type { Place } from "../document/place.js";
import { type Both, both } from "../sides.js";
import { compareContent } from "./content.js";
import { isRequired, member, requiredOrOptional, type Scope } from "./scope.js";

const SUBJECT = "the request body";

export function compareRequestBodies(starts: Both<Place>, scope: Scope): void {
  const { before, after } = starts;
  if (before.value && !after.value) {
    scope.report({
      code: "request-body-removed",
      at: before,
      message: () => `${SUBJECT} was removed`,
      circumstance: requiredOrOptional(before),
    });
    return;
  }
  const bodies = scope.resolve(starts);
  if (!bodies || !after.value) return;
  if (!before.value) {
    const message = () => `${isRequired(after) ? "a required" : "an optional"} request body was added`;
    scope.report({ code: "request-body-added", at: after, message, circumstance: requiredOrOptional(after) });
    return;
  }
  compareKeptBodies(starts, bodies, scope.inside(starts, SUBJECT));
}

function compareKeptBodies(starts: Both<Place>, bodies: Both<Place>, scope: Scope): void {
  scope.compareAnnotations(starts, SUBJECT);
  scope.reportRequired(both(bodies, isRequired), bodies.after, SUBJECT);
  compareContent(member(bodies, "content"), SUBJECT, scope);
}
