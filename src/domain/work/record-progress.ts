import { present, Refusal } from "../../base/errors.js";
import { awaitDecision } from "../contracts/verdict-cache.js";
import type { Caller } from "../core/caller.js";
import { NEEDS, raiseAttention } from "../core/raise-attention.js";
import { recordEvent } from "../core/record-event.js";
import type { Writer } from "../core/tenant.js";
import type { Author } from "../lifecycle/blocks.js";
import { askQuestion, countFailure, unblock } from "../lifecycle/blocks.js";
import { endSessions, saveEvidence, saveSession } from "../lifecycle/claims.js";
import { asReported } from "../tickets/checks.js";
import { withinListLimit } from "../tickets/list-limit.js";
import type { Holder, SessionRow, Work, WorkSession } from "../tickets/session.js";
import { getSession, holderOf, presentSession, sessionData } from "../tickets/session.js";
import type { Entry } from "../tickets/thread.js";
import { newsFor, post, tell, withSeen } from "../tickets/thread.js";
import type { Ticket, TicketRow } from "../tickets/ticket.js";
import { getTicket, labelOf, presentTicket } from "../tickets/ticket.js";
import type { DiscoveryInput } from "./discoveries.js";
import { fileDiscoveries } from "./discoveries.js";
import type { EvidenceInput, Missing } from "./evidence.js";
import { missingFrom, withEvidence } from "./evidence.js";
import type { SessionReference } from "./own-session.js";
import { loadCandidates, ownSession, requireWritable } from "./own-session.js";

export interface Progress extends EvidenceInput, SessionReference {
  notes?: string;
  discoveries?: DiscoveryInput[];
  blockReason?: string;
  failure?: string;
  clearBlock?: boolean;
  release?: boolean;
  /** A release, after which nobody is handed the ticket until an admin has decided on its proposal. */
  awaitApproval?: boolean;
}

/** The session's state, where the call had one. */
export type ProgressResult = Partial<WorkSession> & {
  message: string;
  sessionId?: string;
  ticket: Ticket;
  missing?: Missing;
  /** What others wrote in the thread since the holder's last call. */
  newComments: Entry[];
};

type Report = Omit<Progress, keyof SessionReference | "clearBlock" | "release" | "awaitApproval">;

export async function recordProgress(tx: Writer, request: Progress): Promise<ProgressResult> {
  const { ticketId, sessionId, clearBlock, release, awaitApproval, ...report } = request;
  const candidates = await loadCandidates(tx, request);
  const { ticket } = candidates;
  if (clearBlock && (ticket.blockReason !== null || !ticket.claim)) return clearTheBlock(tx, ticket, report);
  const holder = release && tx.caller.role === "admin" ? await holderOf(tx, ticket.id) : undefined;
  if (holder && isTakenFrom(holder, tx.caller, sessionId, report)) return takeBack(tx, ticket, holder, report);

  const held = ownSession(tx.caller, candidates, sessionId);
  requireWritable(ticket, held.session);
  const { notes, blockReason, failure } = report;
  if (blockReason !== undefined && failure !== undefined) {
    throw new Refusal(
      "invalid_arguments",
      "Send blockReason to ask a person, or failure to let another try. Not both.",
    );
  }
  const work = withEvidence(held, report);
  const discoveries = await fileDiscoveries(tx, ticket, report.discoveries ?? []);
  const status =
    blockReason !== undefined
      ? "blocked"
      : failure !== undefined
        ? "failed"
        : release || awaitApproval
          ? "released"
          : "active";
  const newComments = await newsFor(tx, held.session);
  const updated: SessionRow = {
    ...withSeen(work.session, newComments),
    notes: withinListLimit(notes === undefined ? work.session.notes : [...work.session.notes, notes], "notes"),
    discoveries: withinListLimit([...work.session.discoveries, ...discoveries], "discoveries"),
    blockReason: blockReason ?? null,
    failure: failure ?? null,
  };
  const [session, saved] = await Promise.all([saveSession(tx, updated, status), saveEvidence(tx, work.ticket)]);
  let message = await ENDINGS[status](tx, { ticket: saved, session }, notes);
  if (awaitApproval && status === "released" && (await awaitDecision(tx, ticket))) {
    message += " It stays pending until an admin decides on its proposal. Take another ticket.";
  }
  const claim = { agent: session.agent, leaseExpiresAt: session.leaseExpiresAt };
  return {
    message: newComments.length > 0 ? `${message} Read newComments: someone wrote to you.` : message,
    sessionId: session.id,
    ...presentSession(session),
    // The agent has just sent the output, and does not need it back.
    tests: session.tests.map(({ command, passed }) => asReported({ command, passed })),
    missing: missingFrom(saved),
    newComments,
    ticket:
      status === "active"
        ? presentTicket({ ...saved, status, claim, abandonedAt: null })
        : await getTicket(tx, ticket.id),
  };
}

const authorOf = ({ id, agent }: SessionRow): Author => ({ agent, sessionId: id });

/** For each way in which a call leaves its session: what else that does, and what the holder is told. */
const ENDINGS = {
  async active(tx, { ticket, session }) {
    const summary = `${session.agent} reported progress on ${labelOf(ticket)}`;
    recordEvent(tx, "ticket.progressed", ticket, summary, sessionData(ticket, session));
    if (tx.caller.session) return "Saved. missing lists what the ticket still needs before you exit.";
    return "Saved, and the lease is renewed. missing lists what complete_work_session still needs.";
  },
  async released(tx, { ticket, session }, notes) {
    if (notes !== undefined)
      await post(tx, { ...authorOf(session), ticketId: ticket.id, kind: "comment", text: notes });
    recordEvent(
      tx,
      "ticket.released",
      ticket,
      `${session.agent} released ${labelOf(ticket)}`,
      sessionData(ticket, session),
    );
    return "Saved, and the ticket is given back. Its next holder is shown what you recorded.";
  },
  async blocked(tx, { ticket, session }) {
    const question = present(session.blockReason);
    const questionId = await askQuestion(tx, ticket, question, authorOf(session));
    const summary = `${session.agent} blocked ${labelOf(ticket)}: ${question}`;
    recordEvent(tx, "ticket.blocked", ticket, summary, { ...sessionData(ticket, session), questionId });
    raiseAttention(tx, ticket, NEEDS.question(ticket, question));
    return "Saved, and the session has ended. The ticket stays pending until someone answers. Take another ticket.";
  },
  async failed(tx, { ticket, session }) {
    const failure = present(session.failure);
    const summary = `${session.agent} failed at ${labelOf(ticket)}: ${failure}`;
    recordEvent(tx, "ticket.failed", ticket, summary, {
      ...sessionData(ticket, session),
      failures: ticket.failures + 1,
    });
    const isBlocked = await countFailure(tx, ticket, failure, authorOf(session));
    const now = isBlocked ? "has failed too often, and waits for a person" : "is ready again, behind its peers";
    return `Saved, and the session has ended. The ticket ${now}. Take another ticket.`;
  },
} satisfies Record<string, (tx: Writer, work: Work, notes?: string) => Promise<string>>;

/** For the two calls that need no session of the caller's own. */
function noteOnly({ notes, ...rest }: Report, what: string): string | undefined {
  const others = Object.keys(rest);
  if (others.length === 0) return notes;
  throw new Refusal(
    "invalid_arguments",
    `${what} opens no session, so ${others.join(", ")} cannot be saved. Send it alone.`,
  );
}

async function clearTheBlock(tx: Writer, ticket: TicketRow, report: Report): Promise<ProgressResult> {
  const answer = noteOnly(report, "clearBlock");
  if (ticket.blockReason === null) {
    return { message: "The ticket was not blocked.", ticket: presentTicket(ticket), newComments: [] };
  }
  await unblock(tx, ticket, answer);
  const cleared = await getTicket(tx, ticket.id);
  return { message: `The block is cleared, and the ticket is ${cleared.status}.`, ticket: cleared, newComments: [] };
}

/**
 * Whether an admin's release is over the holder's head. Where they share a token, the holder is the one who names its
 * session or reports work, and never someone on the board.
 */
function isTakenFrom(
  holder: Holder,
  caller: Caller,
  sessionId: string | undefined,
  { notes, ...work }: Report,
): boolean {
  if ((sessionId ?? holder.id) !== holder.id) return false;
  if (holder.principalId !== caller.principal.id || caller.credential?.kind === "sign-in") return true;
  return sessionId === undefined && Object.keys(work).length === 0;
}

async function takeBack(tx: Writer, ticket: TicketRow, holder: Holder, report: Report): Promise<ProgressResult> {
  const note = noteOnly(report, "Releasing another's claim");
  await endSessions(
    tx,
    { ticketId: ticket.id },
    { note: holder.principalId === tx.caller.principal.id ? note : undefined },
  );
  const reason = note === undefined ? "" : `: ${note}`;
  await tell(tx, [ticket], `Took it back from ${holder.agent}${reason}`);
  const summary = `Took ${labelOf(ticket)} back from ${holder.agent}${reason}`;
  recordEvent(tx, "ticket.released", ticket, summary, sessionData(ticket, holder));
  return {
    message: `Released the claim of ${holder.agent}.`,
    sessionId: holder.id,
    ...(await getSession(tx, holder.id)),
    newComments: [],
    ticket: await getTicket(tx, ticket.id),
  };
}
