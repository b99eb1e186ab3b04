import type { Place } from "../document/place.js";
import { pointerKeys } from "../document/reference.js";
import type { Both } from "../sides.js";
import type { Finding } from "./finding.js";
import { quote } from "./wording.js";

/**
 * A use that now refers to another component. The components themselves may not have changed at all, so their
 * differences are reported at the use.
 */
export interface Redirect {
  at: Place;
  /** What happened at the use, to open each message. */
  preface: string;
}

/** Undefined where a use stays with its component, or follows one that was renamed or extracted. */
export function redirectOf(
  uses: Both<Place>,
  { before, after }: Both<Place | undefined>,
  subject: () => string,
): Redirect | undefined {
  if (before?.key === after?.key) return undefined;
  const livesOn = (component: Place | undefined, other: Place) =>
    !!component && !component.file.name && other.file.document.root.descend(pointerKeys(component.pointer)).exists;
  if (!livesOn(before, uses.after) && !livesOn(after, uses.before)) return undefined;
  const name = (component: Place | undefined) => (component ? quote(component.key) : "a definition of its own");
  return {
    at: uses.after.exists ? uses.after : uses.before,
    preface: `${subject()} uses ${name(after)} in place of ${name(before)}`,
  };
}

export function redirected(finding: Finding, redirect: Redirect | undefined): Finding {
  if (!redirect || finding.code === "unresolved-ref") return finding;
  return {
    ...finding,
    at: redirect.at,
    origin: finding.at,
    message: () => `${redirect.preface}, so ${finding.message()}`,
  };
}
