import { and, eq, isNull, ne, sql } from "drizzle-orm";
import { someOf, storable } from "../../base/text.js";
import { type Discovery, ticketPaths, tickets } from "../../db/schema/index.js";
import type { Writer } from "../core/tenant.js";
import { recordEvent } from "../events/record-event.js";
import { labelOf, type TicketRow } from "../tickets/ticket.js";
import type { Verdict } from "./judge-changes.js";

const CHANGES_NAMED = 3;

/** "get /pets/{petId}" and "GET /pets/{id}" are one operation. */
function operationKey(operation: string): string {
  return operation
    .trim()
    .replace(/^\S+\s+/, (method) => `${method.trim().toUpperCase()} `)
    .replace(/\{[^}]*\}|(?<=\/):\w+/g, "{}");
}

/** The broken operations that a ticket uses, or undefined where it is not affected. It uses all, unless it names some. */
function brokenFor(used: string[] | undefined, { broken }: Verdict): string[] | undefined {
  if (broken === "all") return used ?? [];
  const keys = used && new Set(used.map(operationKey));
  const hit = broken.filter((operation) => keys?.has(operationKey(operation)) ?? true);
  return hit.length > 0 ? hit.map(storable) : undefined;
}

function discoveryOf(source: TicketRow, verdict: Verdict, operations: string[], revision: number): Discovery {
  const refused = verdict.changes.slice(0, verdict.fingerprints.length);
  const relevant = refused.filter((change) => change.operations?.some((each) => operations.includes(each)) ?? true);
  const what = relevant.slice(0, CHANGES_NAMED).map(({ message }) => message);
  const summary =
    `${labelOf(source)} made a breaking change to ${someOf(operations) || "the contract"} in ${verdict.path}. ` +
    `${what.join(" ")} Build against revision ${revision} or later.`;
  return {
    summary: storable(summary),
    files: [verdict.path],
    ticketId: source.id,
    operations: operations.slice(0, 100),
  };
}

/** Gives a discovery to every unfinished ticket that uses an operation that has just been broken. */
export async function tellUsers(tx: Writer, source: TicketRow, verdicts: Verdict[], revision: number): Promise<void> {
  for (const verdict of verdicts.filter(({ fingerprints }) => fingerprints.length > 0)) {
    const { id, specificationId, epicId, ticketNumber, title, contracts } = tickets;
    const naming = await tx.db
      .select({ id, specificationId, epicId, ticketNumber, title, contracts })
      .from(ticketPaths)
      .innerJoin(tickets, and(eq(tickets.id, ticketPaths.ticketId), eq(tickets.projectId, ticketPaths.projectId)))
      .where(
        and(
          eq(ticketPaths.projectId, tx.projectId),
          eq(ticketPaths.path, verdict.path),
          eq(ticketPaths.origin, "contract"),
          isNull(tickets.completedAt),
          ne(tickets.id, source.id),
        ),
      );
    for (const ticket of naming) {
      const use = ticket.contracts.find(({ path, role }) => path === verdict.path && role === "uses");
      const operations = use && brokenFor(use.operations, verdict);
      if (!operations) continue;
      const added = JSON.stringify([discoveryOf(source, verdict, operations, revision)]);
      await tx.db
        .update(tickets)
        .set({ discoveries: sql`${tickets.discoveries} || ${added}::jsonb` })
        .where(and(eq(tickets.projectId, tx.projectId), eq(tickets.id, ticket.id)));
      await recordEvent(
        tx,
        "contract.broken",
        ticket,
        `Told ${labelOf(ticket)} of a breaking change to ${verdict.path}`,
      );
    }
  }
}
