import type { Place } from "../document/place.js";
import type { Both } from "../sides.js";
import type { Finding } from "./finding.js";
import { nearestIn } from "./stable-path.js";
import { quote, subjectOf } from "./wording.js";

/**
 * A use that now leads to other components. The components themselves may not have changed at all, so their
 * differences are reported at the use, and in its name.
 */
export interface Redirect {
  at: Place;
  /** The way from the use to the value being compared, such as `.owner.tags[]`. */
  trail: string;
  /** What happened at the use, to open each message. */
  preface?: string;
}

/** Undefined where a use stays with its component, or follows one that was renamed or extracted. */
export function redirectOf(
  uses: Both<Place>,
  { before, after }: Both<Place | undefined>,
  subject: () => string,
): Redirect | undefined {
  if (before?.key === after?.key) return undefined;
  if (!existsInDocumentOf(before, uses.after) && !existsInDocumentOf(after, uses.before)) return undefined;
  const name = (component: Place | undefined) => (component ? quote(component.key) : "a definition of its own");
  return {
    at: uses.after.exists ? uses.after : uses.before,
    trail: "",
    preface: `${subject()} uses ${name(after)} in place of ${name(before)}`,
  };
}

/** Whether the document that holds `other` has this component too. */
export function existsInDocumentOf(component: Place | undefined, other: Place): boolean {
  return !!component && !component.file.name && nearestIn(other.file.document.root, component).isExact;
}

export function redirected(finding: Finding, redirect: Redirect | undefined): Finding {
  if (!redirect || finding.code === "unresolved-ref") return finding;
  const { at, trail, preface } = redirect;
  const message = () => (preface ? `${preface}, so ` : "") + finding.message(() => subjectOf(at, trail));
  return { ...finding, at, origin: finding.at, detail: [finding.detail, trail], message };
}
