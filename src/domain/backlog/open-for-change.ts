import { and, eq } from "drizzle-orm";
import { workSessions } from "../../db/schema/index.js";
import type { Caller } from "../core/caller.js";
import { notFound } from "../core/rows.js";
import type { Writer } from "../core/tenant.js";
import type { Author } from "../lifecycle/blocks.js";
import type { Transition } from "../lifecycle/transitions.js";
import { requireTransition } from "../lifecycle/transitions.js";
import type { Specification } from "../specifications/specification.js";
import { getSpecification } from "../specifications/specification.js";
import { requireEditable } from "../specifications/states.js";
import type { Holder } from "../tickets/session.js";
import { holderColumns, holderOf } from "../tickets/session.js";
import type { TicketRow } from "../tickets/ticket.js";
import { findTicket } from "../tickets/ticket.js";
import { alreadyClaimed } from "../work/own-session.js";

/** How a call of the `ticket` tool names its ticket, and whom it speaks for. */
export interface TicketCall {
  ticketId: string;
  sessionId?: string;
  agent?: string;
}

export interface Opened {
  ticket: TicketRow;
  specification: Specification;
  /** The live session, where it is the caller's own. */
  session?: Holder;
  author: Author;
}

/**
 * Agents often share a token with each other and with people. So a call is the holder's only if it comes with the
 * holder's token, names no other session or agent, and is not from the board.
 */
function speaksFor({ principal, credential }: Caller, holder: Holder, { sessionId, agent }: TicketCall): boolean {
  if (holder.principalId !== principal.id || credential?.kind === "sign-in") return false;
  return sessionId === undefined ? (agent ?? holder.agent) === holder.agent : sessionId === holder.id;
}

/** It may be on another ticket than the call is about. */
async function sessionNamed(tx: Writer, id: string): Promise<Holder> {
  const [session] = await tx.db
    .select(holderColumns)
    .from(workSessions)
    .where(and(eq(workSessions.projectId, tx.projectId), eq(workSessions.id, id)));
  if (!session) throw notFound("work_session", id);
  return session;
}

export async function openTicket(tx: Writer, call: TicketCall): Promise<Opened> {
  const ticket = await findTicket(tx, call.ticketId);
  const [specification, holder, named] = await Promise.all([
    getSpecification(tx, ticket.specificationId),
    ticket.claim ? holderOf(tx, ticket.id) : undefined,
    call.sessionId === undefined ? undefined : sessionNamed(tx, call.sessionId),
  ]);
  const session = holder && speaksFor(tx.caller, holder, call) ? holder : undefined;
  const agent = call.agent ?? (named?.principalId === tx.caller.principal.id ? named.agent : undefined);
  return { ticket, specification, session, author: { agent, sessionId: session?.id } };
}

/** A held ticket can be changed only by its holder or an admin. */
export async function openForChange(tx: Writer, call: TicketCall, transition: Transition): Promise<Opened> {
  const opened = await openTicket(tx, call);
  const { ticket, specification, session } = opened;
  requireEditable(specification);
  requireTransition(transition, ticket);
  if (ticket.claim && !session && tx.caller.role !== "admin") {
    const tellThem =
      'Only they or an admin can change it. Tell them with ticket({operation: "comment", ticketId, text}).';
    throw alreadyClaimed(ticket, ticket.claim, tellThem);
  }
  return opened;
}
