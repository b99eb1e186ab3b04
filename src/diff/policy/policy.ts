import { isObject, type JsonObject } from "../json.js";
import { listed, quote } from "../report/wording.js";
import { type Policy, SEVERITIES } from "../result.js";
import { CATALOGUE } from "../rules/index.js";
import { isDate } from "./dates.js";

type Path = readonly (string | number)[];

/** A policy that cannot be used. `path` leads to the key at fault, from which a file's reader can find the line. */
export class PolicyError extends Error {
  override readonly name = "PolicyError";

  constructor(
    readonly path: Path,
    reason: string,
  ) {
    super(
      `policy${path.map((key) => (typeof key === "number" ? `[${key}]` : `.${key.slice(0, 60)}`)).join("")} ${reason}`,
    );
  }
}

type Check = (value: unknown, path: Path) => void;

const MAX_TEXT = 1000;

function must(holds: (value: unknown) => boolean, be: string): Check {
  return (value, path) => {
    if (!holds(value)) throw new PolicyError(path, `must be ${be}, not ${quote(value)}.`);
  };
}

function text(be: string, pattern = /\S/): Check {
  return must(
    (value) => typeof value === "string" && value.length <= MAX_TEXT && pattern.test(value) && isStorable(value),
    be,
  );
}

function isStorable(value: string): boolean {
  return value.isWellFormed() && !value.includes("\0");
}

function list(item: Check, most: number, example: string): Check {
  return (value, path) => {
    if (!Array.isArray(value)) throw new PolicyError(path, `must be a list, such as ${example}.`);
    if (value.length > most) throw new PolicyError(path, `has more than ${most} entries. Remove some.`);
    for (const [index, one] of value.entries()) item(one, [...path, index]);
  };
}

/** A key without a value, which YAML reads as null, counts as left out. */
function mapping(checks: Record<string, Check>, required: string[] = []): Check {
  const keys = listed(Object.keys(checks), "and", Number.POSITIVE_INFINITY);
  return (value, path) => {
    if (!isObject(value)) throw new PolicyError(path, `must be a mapping. The valid keys are ${keys}.`);
    for (const [key, member] of Object.entries(value)) {
      if (!Object.hasOwn(checks, key)) throw new PolicyError([...path, key], `is unknown. The valid keys are ${keys}.`);
      if (member !== null && member !== undefined) checks[key]?.(member, [...path, key]);
    }
    const missing = required.find((key) => value[key] === null || value[key] === undefined);
    if (missing) throw new PolicyError(path, `needs a ${missing}. The valid keys are ${keys}.`);
  };
}

const severity = must((value) => SEVERITIES.some((one) => one === value), listed(SEVERITIES, "or"));

const accepted = mapping(
  {
    fingerprint: text("the ten characters that a report shows", /^[0-9a-f]{10}$/),
    reason: text(`a text of at most ${MAX_TEXT} characters`),
    until: must(isDate, "a date such as 2027-03-01"),
  },
  ["fingerprint", "reason"],
);

const checkPolicy = mapping({
  severities: mapping(Object.fromEntries(Object.keys(CATALOGUE).map((code) => [code, severity]))),
  exclude: list(text("a path such as /internal/**"), 200, '["/internal/**"]'),
  unstable: list(text("a value of x-stability-level"), 20, "[draft, alpha]"),
  sunset: mapping({
    minimumDays: must((days) => Number.isInteger(days) && Number(days) >= 0, "a whole number of days"),
  }),
  accept: list(accepted, 5000, "[{fingerprint: 3f9a1c0b7e, reason: No client sends it}]"),
});

/** Checks a policy that a person wrote, wherever it is kept. It throws a PolicyError for the first fault. */
export function readPolicy(value: unknown): Policy {
  checkPolicy(value ?? {}, []);
  return JSON.parse(JSON.stringify(value ?? {}), (_, member: JsonObject | null) => member ?? undefined);
}
