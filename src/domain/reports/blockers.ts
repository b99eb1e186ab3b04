import { setImmediate } from "node:timers/promises";
import type { SQL } from "drizzle-orm";
import { and, eq, gt, inArray, isNotNull, ne, sql } from "drizzle-orm";
import { present } from "../../base/errors.js";
import { byWeight, unique } from "../../base/lists.js";
import type { Page } from "../../base/page.js";
import { mapPage, slicePage } from "../../base/page.js";
import type { TicketStatus } from "../../base/vocabulary.js";
import { dependencies, specifications, tickets } from "../../db/schema/index.js";
import { isAnyOf } from "../../db/statement.js";
import { withoutNulls } from "../core/rows.js";
import type { Reader } from "../core/tenant.js";
import { whyPending } from "../tickets/blocked-tickets.js";
import { IS_NOT_ARCHIVED, isUnfinished } from "../tickets/status.js";
import type { TicketBrief } from "../tickets/ticket.js";
import { ticketBrief } from "../tickets/ticket.js";
import type { ReportRequest } from "./scope.js";
import { resolveScope, ticketsIn } from "./scope.js";

/** How many tickets' edges are read at once, and how many edges are followed before other calls get a turn. */
const TICKETS_AT_ONCE = 10_000;
const STEPS_AT_ONCE = 200_000;

export interface Blocker extends TicketBrief {
  specificationId: string;
  blockReason?: string;
  reason: string;
  /** The unfinished tickets that depend on it, directly or not. */
  waiting: number;
}

const REASONS: Record<TicketStatus, string> = {
  ready: "Nobody has claimed it",
  active: "It is being worked on",
  merging: "It waits for its merge",
  pending: "Its specification is not ready for work",
  done: "It is done",
  cancelled: "It is cancelled",
};

/** Tickets by number, which keeps a project's whole graph small. */
interface OpenGraph {
  dependents: Map<number, number[]>;
  upstream: Map<number, number[]>;
  blocked: Set<number>;
}

async function loadOpenGraph(tx: Reader): Promise<OpenGraph> {
  const { projectId } = tx;
  const left = sql<number>`${specifications.ticketCount} - ${specifications.completedTicketCount}`;
  const open = await tx.db
    .select({ id: specifications.id, left })
    .from(specifications)
    .where(and(eq(specifications.projectId, projectId), ne(specifications.status, "archived"), gt(left, 0)));
  const numberIfOpen = (id: string): SQL =>
    sql`(select ticket_number from tickets where id = ${sql.raw(id)} and project_id = ${projectId} and ${isUnfinished()})`;
  const graph: OpenGraph = { dependents: new Map(), upstream: new Map(), blocked: new Set() };
  const link = (map: OpenGraph["upstream"], from: number, to: number): void =>
    void (map.get(from)?.push(to) ?? map.set(from, [to]));
  for (const batch of byWeight(open, TICKETS_AT_ONCE, (each) => each.left)) {
    const ids = batch.map(({ id }) => id);
    // As one value, since handling tens of thousands of rows would hold up the event loop.
    const edges = sql<
      (number | null)[][] | null
    >`json_agg(json_build_array(${numberIfOpen("ticket_id")}, ${numberIfOpen("depends_on_id")}))`;
    const [found] = await tx.db
      .select({ edges })
      .from(dependencies)
      .where(and(eq(dependencies.projectId, projectId), isAnyOf(dependencies.specificationId, ids)));
    for (const [from = null, to = null] of found?.edges ?? []) {
      if (from === null || to === null) continue;
      link(graph.upstream, from, to);
      link(graph.dependents, to, from);
    }
  }
  const blocked = await numbersWhere(
    tx,
    and(eq(tickets.projectId, projectId), isNotNull(tickets.blockReason), IS_NOT_ARCHIVED),
  );
  return { ...graph, blocked: new Set(blocked) };
}

async function numbersWhere(tx: Reader, where: SQL | undefined): Promise<number[]> {
  return (await tx.db.select({ number: tickets.ticketNumber }).from(tickets).where(where)).map(({ number }) => number);
}

/** Returns a function that finds all that some tickets lead to. It lets other calls run between long walks. */
function walker(edges: Map<number, number[]>): (starts: number[]) => Promise<Set<number>> {
  let steps = 0;
  return async (starts) => {
    const reached = new Set(starts);
    for (const number of reached) {
      const next = edges.get(number) ?? [];
      for (const each of next) reached.add(each);
      steps += next.length + 1;
      if (steps > STEPS_AT_ONCE) steps = await setImmediate(0);
    }
    return reached;
  };
}

/** A root cause is a ticket that someone blocked, or one that waits for nothing while others wait for it. */
export async function blockersReport(tx: Reader, request: ReportRequest): Promise<Page<Blocker>> {
  const scope = await resolveScope(tx, request);
  const { dependents, upstream, blocked } = await loadOpenGraph(tx);
  const inScope =
    scope.specificationId &&
    (await walker(upstream)(await numbersWhere(tx, and(ticketsIn(tx, scope), isUnfinished()))));
  const roots = unique([...blocked, ...[...dependents.keys()].filter((number) => !upstream.has(number))]);
  const downstreamOf = walker(dependents);
  const ranked: { number: number; waiting: number }[] = [];
  for (const number of inScope ? roots.filter((each) => inScope.has(each)) : roots) {
    ranked.push({ number, waiting: (await downstreamOf([number])).size - 1 });
  }
  const page = slicePage(
    ranked.sort((a, b) => b.waiting - a.waiting || a.number - b.number),
    request,
  );
  const { specificationId, blockReason } = tickets;
  const rows = await tx.db
    .select({ ...ticketBrief, specificationId, blockReason, notBefore: tickets.notBefore })
    .from(tickets)
    .where(
      and(
        eq(tickets.projectId, tx.projectId),
        inArray(
          tickets.ticketNumber,
          page.items.map(({ number }) => number),
        ),
      ),
    );
  return mapPage(page, ({ number, waiting }) => {
    const { notBefore, ...row } = present(rows.find(({ ticketNumber }) => ticketNumber === number));
    const reason = row.status === "pending" ? whyPending({ ...row, notBefore }, []) : REASONS[row.status];
    return { ...withoutNulls(row), reason, waiting };
  });
}
