// What a session's token may call. It may read. A write is refused unless it has a row in WRITES.

import { Refusal } from "../base/errors.js";
import type { DelegatedSession } from "../domain/core/caller.js";
import { numberIn } from "../domain/tickets/ticket.js";
import type { Call } from "./call.js";
import { type Advertised, advertise } from "./core/advertise.js";
import { narrowed, type Tool } from "./core/define-tool.js";
import type { Intake } from "./core/read-arguments.js";
import { specdiffCompare } from "./diff/specdiff-compare.js";
import { get } from "./queries/get.js";
import { list } from "./queries/list.js";
import { search } from "./queries/search.js";
import { ticketForWorkers } from "./ticket/ticket.js";
import { actionWorkSession } from "./work/action-work-session.js";
import { workspace } from "./workspace/workspace.js";

type Args = Intake<Call>["args"];

export function beyondSession({ ticketNumber }: DelegatedSession, what: string): Refusal {
  return new Refusal(
    "forbidden",
    `This token is for the work on #${ticketNumber}, and cannot ${what}. It reads, records progress on that ticket, ` +
      "splits it, comments and files tickets. When you have finished, record your evidence with action_work_session " +
      "and exit: the runner tests, completes and merges.",
  );
}

function onOwnTicket(args: Args, session: DelegatedSession): Args {
  const { ticketId, sessionId = session.id } = args;
  const isOwn = ticketId === session.ticketId || numberIn(String(ticketId)) === session.ticketNumber;
  if (!isOwn || sessionId !== session.id) throw beyondSession(session, "act for another ticket or session");
  return { ...args, sessionId };
}

/** By tool and operation. Each refuses, or gives the arguments with the session's own name and id in them. */
const WRITES: Record<string, (args: Args, session: DelegatedSession) => Args> = {
  "action_work_session action_work_session"(args, session) {
    if (args.clearBlock) throw beyondSession(session, "clear a block");
    if (args.release || args.awaitApproval)
      throw beyondSession(session, "release it (to stop, send blockReason or failure)");
    return onOwnTicket(args, session);
  },
  "ticket split": (args, session) => ({ ...onOwnTicket(args, session), agent: session.agent }),
  "ticket comment": (args, { id, agent }) => ({ ...args, sessionId: id, agent }),
  "ticket create"(args, session) {
    if (args.claim) throw beyondSession(session, "claim another");
    return { ...args, agent: session.agent };
  },
};

export function confineToSession(tool: string, intake: Intake<Call>, session: DelegatedSession): Intake<Call> {
  const { action, operation, args } = intake;
  if (action.role === "read") return intake;
  const confine = WRITES[`${tool} ${operation}`];
  if (!confine) throw beyondSession(session, `call ${tool === operation ? tool : `${tool} (${operation})`}`);
  return { ...intake, args: confine(args, session) };
}

const LISTED: Tool<Call>[] = [
  narrowed(actionWorkSession, {
    description:
      "Record progress on your ticket: validate each acceptance criterion, and report the tests that you ran. Read " +
      "newComments in the answer. To stop, send blockReason (a question for a person) or failure (what went wrong).",
    operations: [actionWorkSession.name],
    hidden: ["clearBlock", "release", "sessionId"],
  }),
  narrowed(ticketForWorkers, {
    description:
      "create files a ticket for other work that you found: a title is enough. comment (ticketId, text). split " +
      "(ticketId, tickets: each part needs acceptanceCriteria and steps) replaces your ticket, and ends your work.",
    operations: ["create", "split", "comment"],
    hidden: ["claim", "agent", "sessionId"],
  }),
  narrowed(workspace, { description: "Read the project's stored API documents.", operations: ["get", "list"] }),
  get,
  list,
  search,
  specdiffCompare,
];

export const SESSION_TOOL_LIST: Advertised[] = LISTED.flatMap((tool) => advertise(tool, "write") ?? []);

export const SESSION_INSTRUCTIONS =
  "Specyard is your team's backlog. A runner has claimed one ticket for you, and your prompt describes it. Record " +
  "your evidence with action_work_session, then exit. The runner tests, completes and merges.";
