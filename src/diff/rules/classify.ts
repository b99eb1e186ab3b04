import type { Finding } from "../report/finding.js";
import type { Direction, Severity } from "../result.js";
import { CATALOGUE } from "./index.js";

/** The one place where a finding gets its severity. */
export function classify({ code, effect, circumstance }: Finding, direction: Direction = "request"): Severity {
  if (effect && !harms(effect, direction)) return "info";
  const { severity, when } = CATALOGUE[code];
  const [inRequest, inResponse] = (circumstance && when?.[circumstance]) ?? severity;
  return direction === "request" ? inRequest : inResponse;
}

/** A request is harmed by what narrows, a response by what widens. */
export function harms(effect: Finding["effect"], direction: Direction): boolean {
  return effect === (direction === "request" ? "narrows" : "widens");
}
