// How the results of work are shown. On `?toolsets=work` a write answers with what changed, and a claim without what
// only a planner or the board would read.

import type { Ticket } from "../../domain/tickets/ticket.js";
import { briefOf } from "../../domain/tickets/ticket.js";
import type { Claimed } from "../../domain/work/claim-ticket.js";
import type { Completed } from "../../domain/work/complete-ticket.js";
import type { ProgressResult } from "../../domain/work/record-progress.js";
import type { Call } from "../call.js";
import { trimmedTo } from "../shared-fields.js";
import { proposalGuides } from "./proposal-guide.js";

/** Leaves out these fields, and lists that are empty. */
function without<Shown extends object>(value: Shown, ...names: (keyof Shown)[]): Partial<Shown> {
  const isEmpty = (field: unknown): boolean => Array.isArray(field) && field.length === 0;
  const kept = Object.entries(value).filter(([name, field]) => !names.some((each) => each === name) && !isEmpty(field));
  return Object.fromEntries(kept) as Partial<Shown>;
}

const TIMES = ["createdAt", "updatedAt"] as const;
const COUNTS = ["ticketCount", "completedTicketCount", "cancelledTicketCount", "progress", "status", ...TIMES] as const;

export function showClaim(claim: Claimed, call: Call): object {
  const whole = { ...claim, howToPropose: proposalGuides(claim, call) };
  if (!call.brief) return whole;
  const { ticket, epic, specification } = claim;
  const { acceptanceCriteria, testCommands } = ticket;
  return {
    ...whole,
    ticket: {
      ...without(ticket, "specificationId", "epicId", "claim", "discoveries", ...TIMES),
      acceptanceCriteria,
      testCommands,
    },
    epic: without(epic, "specificationId", ...COUNTS),
    specification: without(specification, ...COUNTS),
  };
}

export function showProgress(result: ProgressResult, { brief }: Call): object {
  if (!brief) return result;
  const { message, sessionId, status, leaseExpiresAt, missing, newComments, discoveries = [] } = result;
  const followUpIds = discoveries.flatMap(({ followUpId }) => followUpId ?? []);
  return {
    message,
    sessionId,
    status,
    leaseExpiresAt,
    missing,
    newComments,
    ...without({ followUpIds }),
    ticket: briefOf(result.ticket),
  };
}

export function showCompletion(result: Completed, { brief }: Call): object {
  if (!brief) return result;
  const { id, status, progress } = result.specification;
  return { ...result, ticket: briefOf(result.ticket), specification: { id, status, progress } };
}

const FIELD_BY_ARGUMENT: Record<string, keyof Ticket> = {
  addTags: "tags",
  removeTags: "tags",
  addDependsOn: "dependsOn",
  removeDependsOn: "dependsOn",
  addCriteria: "acceptanceCriteria",
  removeCriteria: "acceptanceCriteria",
  addTests: "testCommands",
  removeTests: "testCommands",
};

/** The fields of a ticket that an edit named. */
export function editedPartOf(ticket: Ticket, edit: object): object {
  const names = Object.keys(edit).map((name) => FIELD_BY_ARGUMENT[name] ?? name);
  return { ...briefOf(ticket), ...trimmedTo(names)(ticket) };
}
