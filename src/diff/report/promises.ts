// What an API promises about its parts: how stable they are, and when they go. Only a policy holds it to that.
import type { Place } from "../document/place.js";
import { textOf } from "../json.js";
import type { Both } from "../sides.js";
import type { Finding, Message } from "./finding.js";
import { quote } from "./wording.js";

export interface Retirement {
  isDeprecated: boolean;
  /** `x-sunset` as it is written. */
  sunset: string | undefined;
}

/** Of a thing that these objects describe, the one that wins first. */
export function retirementOf(places: readonly Place[]): Retirement {
  const value = holderOf(places, "x-sunset")?.fields["x-sunset"];
  // Parsers of YAML 1.1 hand over dates.
  const sunset = value instanceof Date ? value.toJSON() : value === undefined ? undefined : textOf(value);
  return { isDeprecated: places.some(({ fields }) => fields.deprecated === true), sunset };
}

/** Words to follow "was removed". */
export function retirementNote(places: readonly Place[]): string {
  const { isDeprecated, sunset } = retirementOf(places);
  if (!isDeprecated) return "";
  return `; it was deprecated, with ${sunset === undefined ? "no sunset date" : `the sunset ${quote(sunset)}`}`;
}

/** A sunset that is new, has moved, or only now has its deprecation. */
export function sunsetChange(sides: Both<readonly Place[]>, subject?: string): Finding[] {
  const at = holderOf(sides.after, "x-sunset")?.at("x-sunset");
  if (!at) return [];
  const was = retirementOf(sides.before);
  const is = retirementOf(sides.after);
  const comesIntoForce = is.isDeprecated && !was.isDeprecated;
  if (was.sunset === is.sunset && !comesIntoForce) return [];
  const before = comesIntoForce ? undefined : was.sunset;
  const message: Message = (nameOf) =>
    `the sunset of ${subject ?? nameOf(at)} ${before === undefined ? "is" : `moved from ${quote(before)} to`} ${quote(is.sunset)}`;
  return [
    {
      code: "marked-deprecated",
      circumstance: "brokenPromise",
      promise: "sunset",
      at,
      message,
      before,
      after: is.sunset,
    },
  ];
}

export function stabilityOf(places: readonly Place[]): string | undefined {
  const level = holderOf(places, "x-stability-level")?.fields["x-stability-level"];
  return level === undefined ? undefined : textOf(level).toLowerCase();
}

export function stabilityChange(sides: Both<readonly Place[]>, subject: string): Finding[] {
  const at = holderOf(sides.after, "x-stability-level")?.at("x-stability-level");
  const [before = "stable", after] = [stabilityOf(sides.before), stabilityOf(sides.after)];
  if (!at || before === after) return [];
  const message = () => `the stability of ${subject} was lowered from ${quote(before)} to ${quote(after)}`;
  return [
    { code: "marked-deprecated", circumstance: "brokenPromise", promise: "stability", at, message, before, after },
  ];
}

function holderOf(places: readonly Place[], key: string): Place | undefined {
  return places.find(({ fields }) => fields[key] !== undefined && fields[key] !== null);
}
