// What needs a person. It is worked out from the data, so an item is gone as soon as its cause is.

import type { SQL } from "drizzle-orm";
import { and, count, eq, sql } from "drizzle-orm";
import { present } from "../../base/errors.js";
import type { Page } from "../../base/page.js";
import { pageOf } from "../../base/page.js";
import type { AttentionKind } from "../../base/vocabulary.js";
import { IS_LIVE, LAPSE_IS_UNRECORDED, tickets, workSessions } from "../../db/schema/index.js";
import { refreshVerdicts, WAITS_FOR_APPROVAL } from "../contracts/verdict-cache.js";
import { boardUrl } from "../core/board-url.js";
import { NEEDS } from "../core/raise-attention.js";
import { withoutNulls } from "../core/rows.js";
import type { Tenant } from "../core/tenant.js";
import { recordLapses } from "../lifecycle/lapses.js";
import { MERGE_IS_OVERDUE } from "../lifecycle/merging.js";
import { IS_AWAITING_APPROVAL, IS_NOT_ARCHIVED } from "../tickets/status.js";
import type { ReportRequest } from "./scope.js";
import { resolveScope } from "./scope.js";

export interface AttentionItem {
  kind: AttentionKind;
  summary: string;
  since: string;
  /** The board's page on which to settle it. */
  url: string;
  ticketId?: string;
  ticketNumber?: number;
  ticketTitle?: string;
  specificationId?: string;
  /** What the call that settles it needs, by kind. */
  questionId?: string;
  feedbackId?: string;
  digest?: string;
  revision?: number;
}

interface Found {
  source: keyof typeof WORDING;
  since: string;
  /** A question, a reason, an agent's name or a title, by source. */
  detail: string;
  ticketId: string | null;
  ticketNumber: number | null;
  title: string | null;
  specificationId: string | null;
  key: string | null;
}

const ticketOf = ({ ticketNumber, title }: Found) => ({ ticketNumber: present(ticketNumber), title: present(title) });

const WORDING = {
  question: (row: Found) => ({ ...NEEDS.question(ticketOf(row), row.detail), questionId: present(row.key) }),
  failing: (row: Found) => NEEDS.failing(ticketOf(row), row.detail),
  abandoned: (row: Found) => NEEDS.abandoned(ticketOf(row), row.detail),
  merge: (row: Found) => NEEDS.merge(ticketOf(row)),
  approval: (row: Found) => ({ ...NEEDS.approval(ticketOf(row)), digest: present(row.key) }),
  feedback: (row: Found) => ({ ...NEEDS.feedback(row.detail), feedbackId: present(row.key) }),
  review: (row: Found) => NEEDS.review({ id: present(row.specificationId), title: row.detail }),
  broken: (row: Found) => ({ ...NEEDS.contractBroken(Number(row.key), row.detail), revision: Number(row.key) }),
};

/** Each source selects: its name, since when, the detail, a key, a ticket's id, and a specification's. */
function sourcesIn(projectId: string): SQL[] {
  const own = sql`project_id = ${projectId}`;
  const lastAgent = sql`(select agent from work_sessions
    where ticket_id = tickets.id and ${own} order by work_sessions.created_at desc limit 1)`;
  return [
    sql`select case when question_id is null then 'failing' else 'question' end, blocked_at, block_reason, question_id, id, null
      from tickets where ${own} and block_reason is not null and not ${IS_AWAITING_APPROVAL} and ${IS_NOT_ARCHIVED}`,
    sql`select 'abandoned', abandoned_at, ${lastAgent}, null, id, null
      from tickets where ${own} and abandoned_at is not null and ${IS_NOT_ARCHIVED}`,
    sql`select 'merge', submitted_at, '', null, id, null from tickets where ${own} and ${MERGE_IS_OVERDUE} and ${IS_NOT_ARCHIVED}`,
    sql`select 'approval', created_at, '', digest, ticket_id, null from proposals where ${own} and ${WAITS_FOR_APPROVAL}`,
    sql`select 'feedback', created_at, summary, id, null, null from feedback where ${own} and category = 'question' and status = 'open'`,
    sql`select 'review', coalesce(review_asked_at, updated_at), title, null, null, id
      from specifications where ${own} and status in ('ready_for_review', 'in_review')`,
    sql`select 'broken', created_at, summary, revision::text, ticket_id, null from unapproved_breaks where ${own}`,
  ];
}

/** Oldest first. */
export async function attentionReport(
  tenant: Tenant,
  request: ReportRequest,
  publicUrl: string,
): Promise<Page<AttentionItem>> {
  await Promise.all([refreshVerdicts(tenant), catchUpOnLapses(tenant)]);
  return tenant.read(async (tx) => {
    const { specificationId, epicId } = await resolveScope(tx, request);
    const home = sql<string | null>`coalesce(item.specification_id, ticket.specification_id)`;
    const from = sql`(${sql.join(sourcesIn(tx.projectId), sql` union all `)})
      item(source, since, detail, key, ticket_id, specification_id) left join lateral (
      select * from tickets where id = item.ticket_id and project_id = ${tx.projectId} limit 1) ticket on true`;
    const where = and(
      specificationId === undefined ? undefined : sql`${home} = ${specificationId}`,
      epicId === undefined ? undefined : sql`ticket.epic_id = ${epicId}`,
    );
    const [rows, [all]] = await Promise.all([
      tx.db
        .select({
          source: sql<Found["source"]>`item.source`,
          since: sql`since`.mapWith(tickets.createdAt),
          detail: sql<string>`detail`,
          key: sql<string | null>`item.key`,
          ticketId: sql<string | null>`ticket.id`,
          ticketNumber: sql<number | null>`ticket_number`,
          title: sql<string | null>`title`,
          specificationId: home,
        })
        .from(from)
        .where(where)
        .orderBy(sql`since, item.source, ticket_number, item.key`)
        .limit(request.limit)
        .offset(request.offset),
      tx.db.select({ total: count() }).from(from).where(where),
    ]);
    const items = rows.map((row) => {
      const { path, ...need } = WORDING[row.source](row);
      const { since, ticketId, ticketNumber, title: ticketTitle, specificationId } = row;
      return {
        ...need,
        since,
        url: boardUrl(publicUrl, tx.projectId, path),
        ...withoutNulls({ ticketId, ticketNumber, ticketTitle, specificationId }),
      };
    });
    return pageOf(items, present(all).total, request);
  });
}

/** The timer may be a second behind, and a report must not be. */
async function catchUpOnLapses(tenant: Tenant): Promise<void> {
  const isDue = and(eq(workSessions.projectId, tenant.caller.projectId), LAPSE_IS_UNRECORDED, sql`not (${IS_LIVE})`);
  if ((await tenant.read(async (tx) => tx.db.$count(workSessions, isDue))) > 0)
    await tenant.asServer().write(recordLapses);
}
