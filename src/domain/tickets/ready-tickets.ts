import { and, eq, type SQL, sql } from "drizzle-orm";
import type { Paging } from "../../base/page.js";
import { tickets } from "../../db/schema/index.js";
import { statement, unseen } from "../../db/statement.js";
import type { Reader } from "../core/tenant.js";
import { requireParents } from "./find-tickets.js";
import { IS_LIVE, IS_READY } from "./status.js";
import { type TicketRow, ticketColumns } from "./ticket.js";

export const ORDERS = ["complexity", "priority", "critical_path"] as const;

export interface ReadyFilter {
  specificationId?: string;
  orderBy?: (typeof ORDERS)[number];
  tags?: string[];
}

interface Values extends Paging {
  specificationId?: string;
  tags: string[];
  /** Pass over tickets that would change what an active ticket is changing. */
  avoidOverlap: boolean;
}

function readyStatement(order: SQL, inSpecification: boolean) {
  return statement<Values>()((db, value) => {
    const { projectId, specificationId } = value;
    const [tags, avoidOverlap] = [unseen(value.tags, "text[]"), unseen(value.avoidOverlap, "boolean")];
    const beingChanged = sql`array(
      select unnest((select changed_paths from tickets held
        where held.id = work_sessions.ticket_id and held.project_id = work_sessions.project_id))
      from work_sessions where work_sessions.project_id = ${projectId} and ${IS_LIVE})`;
    return db
      .select(ticketColumns)
      .from(tickets)
      .where(
        and(
          eq(tickets.projectId, projectId),
          inSpecification ? sql`${tickets.specificationId} = ${specificationId}` : undefined,
          IS_READY,
          sql`(cardinality(${tags}) = 0 or tickets.tags && ${tags})`,
          sql`not (${avoidOverlap} and tickets.changed_paths <> '{}' and tickets.changed_paths && ${beingChanged})`,
        ),
      )
      .orderBy(sql`${order} limit ${unseen(value.limit, "int")} offset ${unseen(value.offset, "int")}`);
  });
}

const inOrder = (order: SQL) => ({
  inProject: readyStatement(order, false),
  inSpecification: readyStatement(order, true),
});

/** Each order has an index over the workable tickets of a project, and one over those of a specification. */
const STATEMENTS = {
  complexity: inOrder(sql`complexity, priority, ticket_number`),
  priority: inOrder(sql`priority, complexity, ticket_number`),
  critical_path: inOrder(sql`chain_minutes desc, priority, ticket_number`),
};

export async function readyTickets(
  tx: Reader,
  { specificationId, orderBy = "complexity", tags = [] }: ReadyFilter,
  options: Paging & { avoidOverlap: boolean },
): Promise<TicketRow[]> {
  const select = STATEMENTS[orderBy][specificationId === undefined ? "inProject" : "inSpecification"];
  const rows = await select(tx, { ...options, specificationId, tags });
  if (rows.length === 0) await requireParents(tx, { specificationId });
  return rows;
}
