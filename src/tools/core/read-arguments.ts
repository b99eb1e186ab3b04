import { Refusal } from "../../base/errors.js";
import { sha256 } from "../../base/ids.js";
import { quoted, someOf } from "../../base/text.js";
import { type Role, roleAllows } from "../../base/vocabulary.js";
import type { Action, Tool } from "./define-tool.js";
import { malformed, usageOf, wordIssue } from "./malformed.js";
import { isFiller, isObject, repair, type UnknownArgument, unwrapJson } from "./repair.js";

const MANY_ITEMS = 1000;
const KEY_LENGTH = { least: 16, most: 500 };

export interface Intake<Context> {
  action: Action<Context>;
  /** The action's key in its tool. */
  operation: string;
  args: Record<string, unknown>;
  idempotency?: { key: string; argumentsHash: string };
  readOn?: string;
  notes: string[];
}

/** From what a client sent to arguments that one action of the tool accepts, from a role that may call it. */
export function readArguments<Context>(tool: Tool<Context>, sent: unknown, role: Role): Intake<Context> {
  const object = unwrapJson(sent ?? {});
  if (!isObject(object))
    throw new Refusal("invalid_arguments", `Send the arguments of ${tool.name} as one JSON object.`);
  // Gemini CLI adds wait_for_previous to every tool's schema, and forwards it.
  const { wait_for_previous: _, idempotencyKey, readOn, ...given } = object;
  const [operation, action] = selectAction(tool, given);
  const name = tool.selector ? `${tool.name} (${operation})` : tool.name;
  if (!roleAllows(role, action.role)) {
    throw new Refusal(
      "forbidden",
      `${name} needs a token with the role ${action.role}, and this one has ${role}. Ask the user to do it, or for such a token.`,
      { role, needed: action.role },
    );
  }

  const { value, unknown, items } = repair(given, action.schema);
  // Wording a fault costs far more than passing a value, so a long call is checked only up to its first faults.
  const checking = { error: wordIssue, abortEarly: items > MANY_ITEMS };
  const parsed = action.input.safeParse(value, checking);
  const isRead = action.role === "read";
  // A misspelt argument of a write could change something other than what was meant.
  if (unknown.length > 0 && (!isRead || !parsed.success)) {
    throw new Refusal("invalid_arguments", `${name} did nothing: ${describe(unknown)} ${usageOf(action)}`, {
      unknown: unknown.map((argument) => argument.name),
      valid: unknown[0]?.valid,
    });
  }
  if (!parsed.success) throw malformed(name, action, parsed.error);
  const key = isRead ? undefined : keyFrom(idempotencyKey);
  return {
    action,
    operation,
    args: parsed.data,
    idempotency: key === undefined ? undefined : { key, argumentsHash: sha256(JSON.stringify(parsed.data)) },
    readOn: isRead ? cursorFrom(readOn) : undefined,
    notes: unknown.length > 0 ? [`Ignored: ${describe(unknown)}`] : [],
  };
}

function cursorFrom(readOn: unknown): string | undefined {
  if (isFiller(readOn)) return undefined;
  if (typeof readOn === "string") return readOn;
  throw new Refusal("invalid_arguments", "readOn must be a text. Copy it from truncated, or leave it out.");
}

function describe(unknown: UnknownArgument[]): string {
  const names = someOf(unknown.map(({ name }) => name));
  return `it has no argument ${names}. The valid names there are: ${unknown[0]?.valid.join(", ") || "none"}.`;
}

export function keyFrom(key: unknown): string | undefined {
  if (isFiller(key)) return undefined;
  if (typeof key === "string" && key.length >= KEY_LENGTH.least && key.length <= KEY_LENGTH.most) return key;
  throw new Refusal(
    "invalid_arguments",
    `idempotencyKey must be a text of ${KEY_LENGTH.least} to ${KEY_LENGTH.most} characters, such as a UUID. Or leave it out.`,
  );
}

function selectAction<Context>(tool: Tool<Context>, given: Record<string, unknown>): [string, Action<Context>] {
  const { selector, actions } = tool;
  const chosen = selector?.reduce<unknown>((value, key) => {
    const holder = unwrapJson(value);
    return isObject(holder) ? holder[key] : undefined;
  }, given);
  const name = selector ? chosen : tool.name;
  const action = typeof name === "string" ? actions.get(name) : undefined;
  if (action) return [String(name), action];

  const valid = [...actions.keys()];
  const example = [...actions.values()].find((each) => each.example)?.example;
  throw new Refusal(
    "invalid_arguments",
    `${tool.name} did nothing: ${selector?.join(".")} is ${typeof name === "string" ? quoted(name) : isFiller(name) ? "missing" : "not a text"}. ` +
      `Give one of: ${valid.join(", ")}. Example: ${JSON.stringify(example)}`,
    { valid },
  );
}
