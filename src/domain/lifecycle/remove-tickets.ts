import { and, eq, not, sql } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { unique } from "../../base/lists.js";
import { someOf } from "../../base/text.js";
import { isClosed } from "../../base/vocabulary.js";
import { tickets } from "../../db/schema/index.js";
import { isAnyOf, textArray } from "../../db/statement.js";
import type { Writer } from "../core/tenant.js";
import { edgesAt } from "../graph/load-graph.js";
import { getSpecification } from "../specifications/specification.js";
import { dependentsOf, placedTickets } from "../tickets/load-tickets.js";
import { tell } from "../tickets/thread.js";
import type { PlacedTicket } from "../tickets/ticket.js";
import { labelOf, ticketBrief } from "../tickets/ticket.js";
import { idsIn, isAmong } from "../tickets/tickets-among.js";
import { updateChains } from "./chains.js";
import { countTickets } from "./counts.js";
import { recountDependencies } from "./dependencies.js";
import { recordDropped, startedAmong } from "./dropped.js";
import { mayYetStart, requireMayLetGo } from "./merge-guard.js";
import { settleSpecification } from "./specification-state.js";
import { requireTransition } from "./transitions.js";

/** Deletes tickets of one specification. Returns the unfinished tickets that waited for them, and no longer do. */
export async function removeTickets(tx: Writer, doomed: PlacedTicket[]): Promise<PlacedTicket[]> {
  const [first] = doomed;
  if (!first) return [];
  for (const ticket of doomed) requireTransition("delete", ticket);
  const ids = new Set(doomed.map(({ id }) => id));
  const dependents = (await dependentsOf(tx, [...ids])).filter(({ id }) => !ids.has(id));
  if (mayYetStart(dependents)) await requireMayLetGo(tx, [...ids]);
  const upstream = await edgesAt(tx, idsIn(textArray([...ids])), "upstream");
  const started = await startedAmong(tx, doomed);
  await recordDropped(
    tx,
    started.map((ticket) => ({ ticket, kind: "deleted", text: "The ticket was deleted" })),
  );
  await requireNoParts(tx, doomed);

  await tx.db.delete(tickets).where(isAmong(tx.projectId, idsIn(textArray([...ids]))));
  await countTickets(tx, doomed, -1);
  await updateChains(tx, unique(upstream.map(({ dependsOnId }) => dependsOnId)));
  const freedIds = dependents.map(({ id }) => id);
  await recountDependencies(tx, freedIds);
  const freed = (await placedTickets(tx, freedIds)).filter((each) => !isClosed(each));
  const specification = await getSpecification(tx, first.specificationId);
  // While a plan is being written, its tickets have no reader to tell.
  const told = freed.filter((each) => specification.status !== "planning" || each.specificationId !== specification.id);
  await tell(tx, told, `This no longer waits for what was deleted: ${someOf(doomed.map(labelOf), 3)}.`);
  await settleSpecification(tx, specification);
  return freed;
}

/** The history of a ticket that was split is its parts' own, so it goes only with them. */
async function requireNoParts(tx: Writer, doomed: PlacedTicket[]): Promise<void> {
  const cancelled = doomed.filter(({ stage }) => stage === "cancelled").map(({ id }) => id);
  if (cancelled.length === 0) return;
  const isPart = sql`${tickets.ancestors} <> '{}' and ${tickets.ancestors} && ${textArray(cancelled)}`;
  const stays = not(
    isAnyOf(
      tickets.id,
      doomed.map(({ id }) => id),
    ),
  );
  const [part] = await tx.db
    .select(ticketBrief)
    .from(tickets)
    .where(and(eq(tickets.projectId, tx.projectId), isPart, stays))
    .limit(1);
  if (!part) return;
  throw new Refusal(
    "invalid_state",
    `#${part.ticketNumber} was split from a ticket that this would delete, and shares its history. Leave that one as it is.`,
  );
}
