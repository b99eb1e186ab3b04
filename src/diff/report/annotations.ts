import type { Place } from "../document/place.js";
import { equalValues } from "../json.js";
import type { Finding } from "./finding.js";

/**
 * The differences in text and deprecation between two things. Each is given as the objects that describe it, the
 * one that wins first.
 */
export function* annotationChanges(
  before: readonly Place[],
  after: readonly Place[],
  keywords: readonly string[],
  subject: (at: Place) => string,
): Generator<Finding> {
  for (const keyword of keywords) {
    const change = keywordChange(before, after, keyword);
    if (!change) continue;
    const { at, verb } = change;
    yield { code: "annotation-changed", at, message: () => `the ${keyword} field of ${subject(at)} was ${verb}` };
  }
  const [was, is] = [before, after].map((places) => places.find(({ fields }) => fields.deprecated === true));
  const at = (is ?? was)?.at("deprecated");
  if (!at || (was && is)) return;
  if (is) yield { code: "marked-deprecated", at, message: () => `${subject(at)} is now deprecated` };
  else yield { code: "annotation-changed", at, message: () => `${subject(at)} is no longer deprecated` };
}

interface KeywordChange {
  at: Place;
  verb: "added" | "removed" | "changed";
  before: unknown;
  after: unknown;
}

export function keywordChange(
  before: readonly Place[],
  after: readonly Place[],
  keyword: string,
): KeywordChange | undefined {
  const has = ({ fields }: Place) => fields[keyword] !== undefined;
  const [old, current] = [before.find(has)?.at(keyword), after.find(has)?.at(keyword)];
  const at = current ?? old;
  if (!at || equalValues(old?.value, current?.value)) return undefined;
  // Parts of an allOf that only changed places.
  const holds = (places: readonly Place[], value: unknown) =>
    value !== undefined && places.some(({ fields }) => equalValues(fields[keyword], value));
  if (before[0] !== old?.parent && holds(after, old?.value) && holds(before, current?.value)) return undefined;
  return {
    at,
    verb: old && current ? "changed" : old ? "removed" : "added",
    before: old?.value,
    after: current?.value,
  };
}
