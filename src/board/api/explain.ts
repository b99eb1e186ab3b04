// The server's refusals tell a model which tool to call next. These tell a person what is wrong, and where.
import { spaced } from "../words.js";
import { ApiError, type Details } from "./api-error.js";
import type { ErrorCode } from "./types.js";

export interface Problem {
  /** It can stand alone, and beside its field. */
  text: string;
  /** The names of the fields that it may be about, the likeliest first. */
  fields?: string[];
  /** Or it is about the field in which this was typed. */
  typed?: string;
}

/** What the board itself finds wrong with a field. */
export class FieldError extends Error {
  constructor(
    readonly field: string,
    message: string,
  ) {
    super(message);
  }
}

const FIELDS_BY_CHECK: Record<string, [text: string, ...fields: string[]]> = {
  "missing-description": ["A ticket in a running plan needs a description.", "description"],
  "missing-acceptance-criteria": ["A ticket in a running plan needs a criterion.", "acceptanceCriteria", "criteria"],
  "missing-steps": ["A ticket in a running plan needs a step.", "steps"],
};

const CHANGED = "This changed while you had it open, so nothing was done. Look at it again.";

const CHANGES_NAMED = 5;

const DEPENDENCY_FIELDS = ["dependsOn", "addDependsOn"];

/** A call, an argument's or a tool's name, a route, or an order to the caller of one. */
const FOR_A_MODEL =
  /\w\(\{|(^|\s)[a-z]+(_[a-z]+)+\b(?![./])|(^|\s)[a-z]+[A-Z]\w+\b(?![./]\w)|\/api\/v1|\bdigest\b|^(Send|Call|Repeat|Make the same call)\b|\bthe (user|operation|ticket tool)\b/;

/** For a refusal that has no details: what its message says, without the advice that only a model can follow. */
function withoutAdvice(message: string): string {
  const [cause = "", ...rest] = message.split(/(?<=\.) (?=[A-Za-z#])/);
  return [cause.replace(/^[\w.]+(\[\d+\][\w.]*)+: /, ""), ...rest.filter((each) => !FOR_A_MODEL.test(each))].join(" ");
}

function ofIssue({ field, problem }: { field: string; problem: string }): Problem {
  const fields = field.split(/\W+/).filter((key) => /^[a-z]/i.test(key));
  const name = spaced(fields.at(-1) ?? "input");
  const text = /^[a-z]/.test(problem) ? `The ${name} ${problem}.` : `The ${name} is not valid.`;
  return { text, fields: fields.reverse() };
}

function ofFinding({ check, message }: { check: string; message: string }): Problem {
  const [text = message, ...fields] = FIELDS_BY_CHECK[check] ?? [];
  return { text, fields };
}

const WORDS: Partial<Record<ErrorCode, (details: Details, message: string) => Problem | undefined>> = {
  unauthorized: () => ({ text: "You are signed out. Sign in again." }),
  forbidden: ({ needed, status }) => {
    if (needed) return { text: `This takes the role ${needed}. Ask an admin of the project.` };
    return status ? { text: "Work has begun and is not merged, so only an admin can let others start." } : undefined;
  },
  not_found: ({ kind, id }) =>
    kind && id
      ? { text: `This project has no ${spaced(kind)} ${id.includes("_") ? "like that any more" : id}.`, typed: id }
      : undefined,
  already_claimed: ({ holder }) => ({ text: `${holder} holds this ticket, so only they or an admin can change it.` }),
  session_superseded: () => ({ text: "That claim has ended meanwhile, so nothing was changed." }),
  cycle: (_, message) => ({ text: withoutAdvice(message).replaceAll("->", "→"), fields: DEPENDENCY_FIELDS }),
  conflict: ({ digest, ticketId }) => (digest || ticketId ? { text: CHANGED } : undefined),
  invalid_state: ({ specificationId, status }, message) => {
    if (specificationId && status) return { text: `That cannot be done while the specification is ${spaced(status)}.` };
    const [, cancelled] = /(#\d+) is cancelled, so nothing can wait/.exec(message) ?? [];
    return cancelled ? { text: `${cancelled} is cancelled, so nothing can wait for it.`, typed: cancelled } : undefined;
  },
  breaking_change: ({ changes = [], total = 0 }) => ({
    text: [
      "Nothing was stored, since this breaks the clients of a guarded document. Ask an admin, or make it a ticket's work.",
      ...changes.slice(0, CHANGES_NAMED).map(({ message }) => `• ${message}`),
      ...(total > CHANGES_NAMED ? [`And ${total - CHANGES_NAMED} more.`] : []),
    ].join("\n"),
  }),
  limit_exceeded: ({ retryAfterSeconds }) =>
    retryAfterSeconds ? { text: `The project is busy. Try again in ${retryAfterSeconds} s.` } : undefined,
  internal: ({ requestId }) => ({
    text: `Something went wrong on the server. Try again, or give its operator the id ${requestId}.`,
  }),
  unavailable: () => ({ text: "The server cannot answer at the moment. Try again." }),
};

/** Never empty. */
export function explain(error: Error): Problem[] {
  if (error instanceof FieldError) return [{ text: error.message, fields: [error.field] }];
  if (!(error instanceof ApiError)) return [{ text: error.message }];
  const { code, details, message } = error;
  if (details.issues?.length) return details.issues.map(ofIssue);
  if (details.findings?.length) return details.findings.map(ofFinding);
  return [(code && WORDS[code]?.(details, message)) ?? { text: withoutAdvice(message) }];
}

export function inWords(error: Error): string {
  return [...new Set(explain(error).map(({ text }) => text))].join(" ");
}
