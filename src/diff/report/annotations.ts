import type { Place } from "../document/place.js";
import { equalValues } from "../json.js";
import type { Finding, Message } from "./finding.js";
import { sunsetChange } from "./promises.js";

/**
 * The differences in text and deprecation between two things. Each is given as the objects that describe it, the
 * one that wins first. Schemas need no subject.
 */
export function annotationChanges(
  before: readonly Place[],
  after: readonly Place[],
  keywords: readonly string[],
  subject?: string,
): Finding[] {
  // Most things are described by one object on each side, whose texts are as they were.
  const isKept = (key: string) => before[0]?.fields[key] === after[0]?.fields[key];
  const isPlain = before.length === 1 && after.length === 1;
  const findings = sunsetChange({ before, after }, subject);
  for (const keyword of keywords) {
    if (isPlain && isKept(keyword)) continue;
    const change = keywordChange(before, after, keyword);
    if (!change) continue;
    const { at, verb } = change;
    const message: Message = (nameOf) => `the ${keyword} field of ${subject ?? nameOf(at)} was ${verb}`;
    findings.push({ code: "annotation-changed", at, message, detail: [change.before, change.after] });
  }
  const was = before.find(isDeprecated);
  const is = after.find(isDeprecated);
  const at = was && is ? undefined : (is ?? was)?.at("deprecated");
  if (at) {
    const message: Message = (nameOf) => `${subject ?? nameOf(at)} is ${is ? "now" : "no longer"} deprecated`;
    findings.push({ code: is ? "marked-deprecated" : "annotation-changed", at, message });
  }
  return findings;
}

function isDeprecated({ fields }: Place): boolean {
  return fields.deprecated === true;
}

export interface KeywordChange {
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
  const was = holderOf(before, keyword);
  const is = holderOf(after, keyword);
  if (equalValues(was?.fields[keyword], is?.fields[keyword])) return undefined;
  const old = was?.at(keyword);
  const current = is?.at(keyword);
  const at = current ?? old;
  if (!at) return undefined;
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

function holderOf(places: readonly Place[], keyword: string): Place | undefined {
  return places.find(({ fields }) => fields[keyword] !== undefined);
}
