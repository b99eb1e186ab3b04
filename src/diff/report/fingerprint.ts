import { hash } from "node:crypto";
import { Place } from "../document/place.js";
import { REFERENCE_KEYWORDS } from "../document/referenced-files.js";
import { DATA_KEYWORDS, NAME_MAPS, walkStructure } from "../document/walk.js";
import { canonical, isObject } from "../json.js";
import { memo } from "../memo.js";
import type { Direction, Severity } from "../result.js";
import type { RuleCode } from "../rules/index.js";
import { ANNOTATIONS } from "../schema/keywords.js";
import type { Finding } from "./finding.js";
import { stablePath, UNORDERED_LISTS } from "./stable-path.js";

const LENGTH = 10;

/** For these, what was added is part of the change: a new required number is not a new required string. */
const ADDITIONS = new Set<RuleCode>([
  "property-added",
  "required-property-added",
  "parameter-added",
  "required-parameter-added",
  "request-body-added",
  "response-header-added",
  "variant-added",
]);

const PROSE = new Set<string>([...ANNOTATIONS, "summary", "$comment"]);

/**
 * Names a change by its rule, its place and its substance. Teams store these names, so nothing goes in that can vary
 * while the change stays the same: no message, line, key order or list of operations.
 */
export function fingerprintOf(finding: Finding, severity: Severity, direction: Direction | undefined): string {
  const { code, at, origin = at, before, after, detail, dependsOn } = finding;
  const substance = [
    ...(dependsOn ? [reachedFrom(dependsOn)] : [before, after]),
    detail,
    ADDITIONS.has(code) ? meaningOf(origin.value) : undefined,
  ];
  const places = origin === at ? [stablePath(at)] : [stablePath(at), stablePath(origin)];
  return shortHash(canonical([code, severity, direction, places, substance]));
}

export function shortHash(text: string): string {
  return hash("sha256", text).slice(0, LENGTH);
}

const digests = new WeakMap<Place, { digest: string; targets: Place[] }>();

/** A digest of each of these places, and of all that their references reach. */
function reachedFrom(starts: readonly Place[]): string[] {
  const reached = new Set(starts);
  const found: string[] = [];
  for (const place of reached) {
    const { digest, targets } = memo(digests, place, () => ({
      digest: `${place.file.document.side} ${hash("sha256", meaningOf(place.value, place.key), "base64")}`,
      targets: targetsIn(place),
    }));
    found.push(starts.includes(place) ? digest : `${place.key} ${digest}`);
    for (const target of targets) reached.add(target);
  }
  return found.sort();
}

function targetsIn(place: Place): Place[] {
  const targets: Place[] = [];
  walkStructure(place.value, (object, keys) => {
    for (const keyword of REFERENCE_KEYWORDS) {
      const reference = object[keyword];
      if (typeof reference !== "string") continue;
      const target = place.file.document.resolve(reference, place.descend(keys), keyword);
      if (target instanceof Place) targets.push(target);
    }
  });
  return targets;
}

/** A part of a document as text, without its prose and without any order that means nothing. */
function meaningOf(value: unknown, keyword = ""): string {
  const isData = DATA_KEYWORDS.has(keyword);
  if (Array.isArray(value)) {
    const items = value.map((item) => (isData ? canonical(item) : meaningOf(item)));
    return `[${UNORDERED_LISTS.has(keyword) ? items.sort() : items}]`;
  }
  if (isData || !isObject(value)) return canonical(value);
  const holdsNames = NAME_MAPS.has(keyword);
  const keys = Object.keys(value).filter((key) => holdsNames || !PROSE.has(key));
  return `{${keys.sort().map((key) => `${JSON.stringify(key)}:${meaningOf(value[key], holdsNames ? "" : key)}`)}}`;
}
