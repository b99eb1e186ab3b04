import { and, eq } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { type Discovery, tickets } from "../../db/schema/index.js";
import type { Writer } from "../core/tenant.js";
import { recordEvent } from "../events/record-event.js";
import { createTicket } from "../planning/create-ticket.js";
import { getSpecification } from "../specifications/specification.js";
import { indexPaths } from "../tickets/index-tickets.js";
import type { TicketInput } from "../tickets/input.js";
import { withinListLimit } from "../tickets/list-limit.js";
import { findTicket, labelOf, presentTicket, type Ticket, type TicketRow } from "../tickets/ticket.js";
import { type Evidence, type Missing, missingFrom, type Work, withEvidence } from "./evidence.js";
import { loadWork } from "./load-work.js";
import { ownSession, requireWritable } from "./own-session.js";
import { releaseSessions } from "./release-sessions.js";
import { saveWork } from "./save-work.js";
import { getSession, presentSession, type SessionRow, type WorkSession } from "./session.js";
import { subjectPathsOf } from "./start-context.js";

export interface Progress extends Evidence {
  ticketId: string;
  sessionId?: string;
  notes?: string;
  discoveries?: { summary: string; files?: string[]; followUp?: TicketInput }[];
  blockReason?: string;
  clearBlock?: boolean;
  release?: boolean;
}

/** The session's state, where the call had one. */
export type ProgressResult = Partial<WorkSession> & {
  message: string;
  sessionId?: string;
  ticket: Ticket;
  missing?: Missing;
};

const MESSAGES = {
  active: "Saved, and the lease is renewed. missing lists what complete_work_session still needs.",
  blocked: "Saved, and the session has ended. The ticket stays pending until someone sends clearBlock.",
  released: "Saved, and the ticket is given back. Its next holder is shown what you recorded.",
};

export async function recordProgress(tx: Writer, request: Progress): Promise<ProgressResult> {
  const { ticketId, sessionId, clearBlock, release, ...progress } = request;
  const [ticket, sessions] = await loadWork(tx, ticketId);
  if (clearBlock && (ticket.blockReason !== null || !ticket.claim)) return clearTheBlock(tx, ticket, progress);
  const live = sessions.find(({ status }) => status === "active");
  const isOthers = live && live.tokenId !== tx.caller.tokenId && (sessionId ?? live.id) === live.id;
  if (release && isOthers && tx.caller.role === "admin") return releaseAsAdmin(tx, { ticket, session: live }, progress);

  const session = ownSession(tx.caller, ticket, sessions, sessionId);
  requireWritable(ticket, session);
  const work = withEvidence({ ticket, session }, progress);
  const discoveries = await fileDiscoveries(tx, ticket, progress.discoveries ?? []);
  const { notes, blockReason } = progress;
  const status = blockReason !== undefined ? "blocked" : release ? "released" : "active";
  const updated: SessionRow = {
    ...work.session,
    notes: withinListLimit(notes === undefined ? session.notes : [...session.notes, notes], "notes"),
    discoveries: withinListLimit([...session.discoveries, ...discoveries], "discoveries"),
    blockReason: blockReason ?? null,
  };
  const verb = { active: "reported progress on", blocked: "blocked", released: "released" }[status];
  const summary = `${session.agent} ${verb} ${labelOf(ticket)}${blockReason ? `: ${blockReason}` : ""}`;
  const [saved] = await Promise.all([
    saveWork(tx, { ticket: work.ticket, session: updated }, status),
    recordEvent(tx, status === "active" ? "ticket.progressed" : `ticket.${status}`, ticket, summary),
  ]);
  return {
    message: MESSAGES[status],
    sessionId: session.id,
    ...presentSession(saved.session),
    // The agent has just sent the output, and does not need it back.
    tests: saved.session.tests.map(({ command, passed }) => ({ command, passed })),
    missing: missingFrom(saved.ticket),
    ticket: presentTicket(saved.ticket),
  };
}

async function fileDiscoveries(
  tx: Writer,
  ticket: TicketRow,
  found: NonNullable<Progress["discoveries"]>,
): Promise<Discovery[]> {
  const discoveries: Discovery[] = [];
  for (const [index, { summary, files = [], followUp }] of found.entries()) {
    const filed =
      followUp &&
      (await createTicket(
        tx,
        await getSpecification(tx, ticket.specificationId),
        { ...followUp, epicId: ticket.epicId, dependsOn: [ticket.id, ...(followUp.dependsOn ?? [])] },
        `discoveries[${index}].followUp`,
      ));
    discoveries.push({ summary, files, ticketId: ticket.id, followUpId: filed?.id });
  }
  // A discovery that names no files is about those of its ticket.
  const paths = discoveries.flatMap(({ files }) => (files.length > 0 ? files : subjectPathsOf(ticket)));
  await indexPaths(tx, "discovered", [{ id: ticket.id, paths }]);
  return discoveries;
}

/** For the two calls that need no session of the caller's own. A note goes to the event log. */
function noteOnly({ notes, ...rest }: Omit<Progress, "ticketId">, what: string): string {
  const others = Object.keys(rest);
  if (others.length === 0) return notes === undefined ? "" : `: ${notes}`;
  throw new Refusal(
    "invalid_arguments",
    `${what} opens no session, so ${others.join(", ")} cannot be saved. Send it alone.`,
  );
}

async function clearTheBlock(
  tx: Writer,
  ticket: TicketRow,
  progress: Omit<Progress, "ticketId">,
): Promise<ProgressResult> {
  const note = noteOnly(progress, "clearBlock");
  if (ticket.blockReason === null) return { message: "The ticket was not blocked.", ticket: presentTicket(ticket) };
  await tx.db
    .update(tickets)
    .set({ blockReason: null, blockedAt: null })
    .where(and(eq(tickets.projectId, tx.projectId), eq(tickets.id, ticket.id)));
  await recordEvent(tx, "ticket.unblocked", ticket, `Cleared the block on ${labelOf(ticket)}${note}`);
  const cleared = presentTicket(await findTicket(tx, ticket.id));
  return { message: `The block is cleared, and the ticket is ${cleared.status}.`, ticket: cleared };
}

async function releaseAsAdmin(
  tx: Writer,
  { ticket, session }: Work,
  progress: Omit<Progress, "ticketId">,
): Promise<ProgressResult> {
  const note = noteOnly(progress, "Releasing another's claim");
  await releaseSessions(tx, { ticketId: ticket.id });
  await recordEvent(tx, "ticket.released", ticket, `Took ${labelOf(ticket)} back from ${session.agent}${note}`);
  return {
    message: `Released the claim of ${session.agent}.`,
    sessionId: session.id,
    ...(await getSession(tx, session.id)),
    ticket: presentTicket(await findTicket(tx, ticket.id)),
  };
}
