import type { Severity } from "../result.js";

type ByDirection = readonly [request: Severity, response: Severity];

/** Facts about a finding on which its severity can depend, as the rules reference words them. */
export const CIRCUMSTANCES = {
  required: "it is or was required",
  optional: "it is or was optional",
  closed: "the object refuses undeclared properties",
  wasFree: "senders could already use the name for any value",
  overlaps: "a value can match the oneOf twice",
  mayOverlap: "a value may match the oneOf twice, if it has undeclared properties or the variants overlapped before",
  describesOnly: "the format is only added or removed, and excludes no value",
  rarelyChecked:
    "the format is only added or removed, and is one that programs assume anyway or that no standard defines",
  sameText: "the parameter, header or form field is still written as the same text",
  wasText: "the parameter, header or form field is still written as the same text, and had or has no type",
  selectsNothing: "a value that is sent selects no schema for its reader, or the wrong one",
  first: "there was none before",
  errorStatus: "the status is an error",
  moved: "operations now have another path",
  lessSafe: "a tool's hints now admit to more effects",
  onBothSides: "both sides have the same one",
  brokenPromise: "under a policy, a sunset gives too little notice or the stability is lowered",
} as const;

export type Circumstance = keyof typeof CIRCUMSTANCES;

export interface Rule {
  /** The usual severity in a request, and in a response. */
  severity: ByDirection;
  /** The severity in other circumstances. */
  when?: Partial<Record<Circumstance, ByDirection>>;
  title: string;
  description: string;
  remediation: string;
}
