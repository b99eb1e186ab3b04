import { and, asc, eq } from "drizzle-orm";
import { present, Refusal } from "../../base/errors.js";
import { epics } from "../../db/schema/index.js";
import type { Writer } from "../core/tenant.js";
import { createEpic } from "../planning/epics.js";
import { createTickets } from "../planning/insert-tickets.js";
import type { Epic } from "../specifications/epic.js";
import { getEpic } from "../specifications/epic.js";
import { createSpecification, findInbox, getSpecification } from "../specifications/specification.js";
import type { TicketInput } from "../tickets/input.js";
import { locateTicket } from "../tickets/resolve-tickets.js";
import type { Ticket } from "../tickets/ticket.js";
import { getTicket } from "../tickets/ticket.js";
import type { Claimed } from "../work/claim-ticket.js";
import { claimTicket } from "../work/claim-ticket.js";
import { TAKE_ANOTHER } from "../work/own-session.js";

export interface NewTicketRequest extends TicketInput {
  epicId?: string;
  discoveredFrom?: string;
  claim?: boolean;
  agent?: string;
}

/** The home of tickets that belong to no plan. It is made at first use, and so is its epic. */
async function inboxEpic(tx: Writer): Promise<Pick<Epic, "id" | "specificationId">> {
  const inbox =
    (await findInbox(tx)) ?? (await createSpecification(tx, { kind: "inbox", status: "in_progress", title: "Inbox" }));
  const [first] = await tx.db
    .select({ id: epics.id })
    .from(epics)
    .where(and(eq(epics.projectId, tx.projectId), eq(epics.specificationId, inbox.id)))
    .orderBy(asc(epics.position))
    .limit(1);
  return { id: (first ?? (await createEpic(tx, inbox, { title: "Inbox" }))).id, specificationId: inbox.id };
}

export async function fileTicket(
  tx: Writer,
  { epicId, discoveredFrom, claim, agent, ...input }: NewTicketRequest,
): Promise<{ ticket: Ticket } | Claimed> {
  const origin = discoveredFrom === undefined ? undefined : await locateTicket(tx, discoveredFrom);
  const epic = await (epicId === undefined ? inboxEpic(tx) : getEpic(tx, epicId));
  const draft = { ...input, epicId: epic.id, discoveredFrom: origin?.id };
  const { id } = present((await createTickets(tx, await getSpecification(tx, epic.specificationId), [draft]))[0]);
  if (!claim) return { ticket: await getTicket(tx, id) };
  const claimed = await claimTicket(tx, { ticketId: id, agent }).catch((error) => {
    if (!(error instanceof Refusal)) throw error;
    const why = error.message.replace(/^#\d+ is pending\. /, "").replace(TAKE_ANOTHER, "");
    throw new Refusal(
      error.code,
      `The ticket could not be claimed yet, so it was not created. ${why} Send it again without claim.`,
    );
  });
  return present(claimed);
}
