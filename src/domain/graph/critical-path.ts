import { asc, sql } from "drizzle-orm";
import { present } from "../../base/errors.js";
import { giveWay } from "../../base/give-way.js";
import { LIMITS } from "../../base/limits.js";
import type { Paging } from "../../base/page.js";
import { slicePage } from "../../base/page.js";
import { tickets } from "../../db/schema/index.js";
import type { Reader } from "../core/tenant.js";
import { getSpecification } from "../specifications/specification.js";
import { isUnfinished } from "../tickets/status.js";
import type { TicketBrief } from "../tickets/ticket.js";
import { ticketsAmong } from "../tickets/tickets-among.js";
import { briefsFrom } from "./briefs.js";
import { graphOf, heaviestChains, heaviestPath } from "./graph.js";
import { edgesAt, MINUTES, reachedIds } from "./load-graph.js";

export interface CriticalPath {
  path: (TicketBrief & { estimatedMinutes: number; specificationId?: string })[];
  length: number;
  totalMinutes: number;
  nextOffset?: number;
}

/** It starts in another specification where this one waits for that. */
export async function criticalPath(tx: Reader, specificationId: string, paging: Paging): Promise<CriticalPath> {
  await getSpecification(tx, specificationId);
  const own = sql`array(select id from tickets
    where project_id = ${tx.projectId} and specification_id = ${specificationId} and ${isUnfinished()})`;
  const ids = reachedIds(tx.projectId, { from: own, direction: "upstream", unfinishedOnly: true });
  const [rows, edges] = await Promise.all([
    tx.db
      .select({ id: tickets.id, minutes: MINUTES })
      .from(ticketsAmong(tx.projectId, ids))
      .orderBy(asc(tickets.ticketNumber))
      .limit(LIMITS.dependenciesFollowed),
    edgesAt(tx, ids, "upstream"),
  ]);
  const minutes = new Map(rows.map((row) => [row.id, row.minutes]));
  const minutesAt = (id: string): number => present(minutes.get(id));
  const graph = graphOf(minutes.keys(), edges);
  await giveWay();
  const whole = heaviestPath(heaviestChains(graph, minutesAt));
  const { items, nextOffset } = slicePage(whole, paging);
  const shown = await briefsFrom(tx, specificationId, items);
  return {
    path: items.map((id) => ({ ...shown(id), estimatedMinutes: minutesAt(id) })),
    length: whole.length,
    totalMinutes: whole.reduce((sum, id) => sum + minutesAt(id), 0),
    nextOffset,
  };
}
