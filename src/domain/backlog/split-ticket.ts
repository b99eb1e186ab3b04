import { present } from "../../base/errors.js";
import { latestBy } from "../../base/lists.js";
import { handOverProposal } from "../contracts/proposed-files.js";
import { invalidateVerdicts } from "../contracts/verdict-cache.js";
import { recordEvent } from "../core/record-event.js";
import { withoutNulls } from "../core/rows.js";
import type { Writer } from "../core/tenant.js";
import { workspacePath } from "../core/workspace-path.js";
import { replaceTicket } from "../lifecycle/close-ticket.js";
import { keepPlanSound } from "../planning/gate/keep-sound.js";
import { insertTickets } from "../planning/insert-tickets.js";
import { inheritWaivers } from "../planning/justify.js";
import type { CriterionInput, TicketInput } from "../tickets/input.js";
import { loadTicketPage } from "../tickets/load-tickets.js";
import { toContracts } from "../tickets/parts.js";
import { lineageOf, post } from "../tickets/thread.js";
import type { Ticket, TicketRow } from "../tickets/ticket.js";
import { labelOf, numberIn, numberOf, presentTicket } from "../tickets/ticket.js";
import { missingFrom } from "../work/evidence.js";
import type { TicketCall } from "./open-for-change.js";
import { openForChange } from "./open-for-change.js";

/** A part that is split again keeps the history of this many tickets before it. */
const MOST_ANCESTORS = 20;

export interface Split extends TicketCall {
  tickets: TicketInput[];
  /** It goes into the thread, which the parts share. */
  reason?: string;
}

const wordingOf = (criterion: CriterionInput): string =>
  typeof criterion === "string" ? criterion : criterion.description;

/** What a part has from the original, unless it says otherwise. */
function inherit(part: TicketInput, original: TicketRow): TicketInput {
  const { description, priority, tags, blueprintIds, notBefore, assignee, repository, hasOwnRepository } = original;
  const own = new Set(part.contracts?.map(({ path }) => workspacePath(path)));
  const used = original.contracts.filter(({ path, role }) => role === "uses" && !own.has(path));
  return {
    ...withoutNulls({ description, priority, tags, blueprintIds, notBefore, assignee }),
    ...(hasOwnRepository && withoutNulls({ repository })),
    ...part,
    contracts: [...(part.contracts ?? []), ...used],
  };
}

/** The last part takes whatever of the original is still open and no part has. */
function withLeftovers(last: TicketInput, parts: TicketInput[], original: TicketRow): TicketInput {
  const criteria = new Set(parts.flatMap((part) => part.acceptanceCriteria ?? []).map(wordingOf));
  const tests = new Set(parts.flatMap((part) => part.testCommands ?? []));
  const changed = new Set(
    parts
      .flatMap((part) => toContracts(part.contracts ?? []))
      .flatMap(({ path, role }) => (role === "changes" ? path : [])),
  );
  const open = missingFrom(original).acceptanceCriteria.map(wordingOf);
  const contracts = original.contracts.filter(({ path, role }) => role === "changes" && !changed.has(path));
  return {
    ...last,
    acceptanceCriteria: [...(last.acceptanceCriteria ?? []), ...open.filter((each) => !criteria.has(each))],
    testCommands: [...(last.testCommands ?? []), ...original.testCommands.filter((each) => !tests.has(each))],
    contracts: latestBy([...toContracts(last.contracts ?? []), ...contracts], ({ path }) => path),
  };
}

export async function splitTicket(tx: Writer, request: Split): Promise<{ tickets: Ticket[] }> {
  const { ticket, specification, session, author } = await openForChange(tx, request, "split");
  const given = request.tickets.map((part) => inherit(part, ticket));
  const parts = given.with(-1, withLeftovers(present(given.at(-1)), given, ticket));
  const keys = new Set(parts.map(({ key }) => key));
  const isOriginal = (reference: string): boolean =>
    !keys.has(reference) && (reference === ticket.id || numberIn(reference) === ticket.ticketNumber);
  const drafts = parts.map((part, index) => ({
    ...part,
    epicId: ticket.epicId,
    place: `tickets[${index}]`,
    inherited: ticket.dependsOn,
    // To wait for the original is to wait for what it waited for, which every part does.
    dependsOn: part.dependsOn?.filter((reference) => !isOriginal(reference)),
    ancestors: lineageOf(ticket).slice(0, MOST_ANCESTORS),
  }));

  const created = await insertTickets(tx, specification, drafts);
  for (const part of created) recordEvent(tx, "ticket.created", part, `Created ${labelOf(part)}`, numberOf(part));
  const ids = created.map(({ id }) => id);
  if (request.reason !== undefined)
    await post(tx, { ...author, ticketId: ticket.id, kind: "comment", text: request.reason });
  await replaceTicket(tx, ticket, created, session);
  if (ticket.proposed) {
    const changer = parts.findLastIndex((part) => part.contracts?.some(({ role }) => role === "changes"));
    await handOverProposal(tx, ticket.id, present(ids.at(changer)));
    await invalidateVerdicts(tx, ids.at(changer));
  }
  await inheritWaivers(tx, specification, ticket.id, ids);
  await keepPlanSound(tx, specification, { created: ids });
  const rows = await loadTicketPage(
    tx,
    ids.map((id) => ({ id, weight: 0 })),
  );
  return { tickets: rows.map(presentTicket) };
}
