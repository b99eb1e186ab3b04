// A policy as its form holds it: texts as they are typed, and rows that may be half filled.
import type { Policy, Severity } from "../api/types.js";

export interface Draft {
  exclude: string;
  unstable: string;
  hasSunset: boolean;
  minimumDays: string;
  severities: [rule: string, severity: Severity][];
  accept: { fingerprint: string; reason: string; until: string }[];
}

export function draftOf({ exclude = [], unstable = [], sunset, severities = {}, accept = [] }: Policy): Draft {
  return {
    exclude: exclude.join("\n"),
    unstable: unstable.join(", "),
    hasSunset: sunset !== undefined,
    minimumDays: String(sunset?.minimumDays ?? ""),
    severities: Object.entries(severities),
    accept: accept.map(({ fingerprint, reason, until = "" }) => ({ fingerprint, reason, until })),
  };
}

function listIn(text: string, separator: RegExp): string[] | undefined {
  const items = text.split(separator).flatMap((item) => item.trim() || []);
  return items.length > 0 ? items : undefined;
}

export function policyFrom({ exclude, unstable, hasSunset, minimumDays, severities, accept }: Draft): Policy {
  const accepted = accept.map(({ fingerprint, reason, until }) => ({
    fingerprint: fingerprint.trim().toLowerCase(),
    reason: reason.trim(),
    until: until || undefined,
  }));
  return {
    severities: severities.length > 0 ? Object.fromEntries(severities) : undefined,
    exclude: listIn(exclude, /\n|,\s/),
    unstable: listIn(unstable, /,/),
    sunset: hasSunset ? { minimumDays: minimumDays ? Number(minimumDays) : undefined } : undefined,
    accept: accepted.length > 0 ? accepted : undefined,
  };
}

const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** The parts of a policy in which two differ. */
export function partsChanged(from: Policy, to: Policy): (keyof Policy)[] {
  const a = policyFrom(draftOf(from));
  const b = policyFrom(draftOf(to));
  return (["severities", "exclude", "unstable", "sunset", "accept"] as const).filter(
    (part) => !isSame(a[part], b[part]),
  );
}

/** The server names a fault's place, as in `policy.accept[2].until must be…`. This gives that field, and the rest. */
export function placeOf(problem: string): [field: string, text: string] | undefined {
  const [, part, index, key, rest] = /^policy\.(\w+)(?:\[(\d+)\])?(?:\.([\w-]+))? (.*)$/s.exec(problem) ?? [];
  if (!part) return undefined;
  if (part === "accept" && key) return [`${key}-${index}`, `This ${rest}`];
  return [part === "sunset" ? "minimumDays" : part, `${index ? `Entry ${Number(index) + 1}` : "This"} ${rest}`];
}
