import { and, eq, sql } from "drizzle-orm";
import { NOW, workSessions } from "../../db/schema/index.js";
import { eqIfGiven } from "../../db/statement.js";
import type { Writer } from "../core/tenant.js";
import { IS_LIVE } from "../tickets/status.js";
import { sessionIsWithin } from "./session.js";

/** Ends sessions over their holders' heads: their next write is told that it is superseded. */
export async function releaseSessions(
  tx: Writer,
  where: { ticketId?: string; specificationId?: string },
): Promise<void> {
  await tx.db
    .update(workSessions)
    .set({
      status: sql`case when ${IS_LIVE} then 'released' else 'expired' end`,
      leaseExpiresAt: sql`least(${workSessions.leaseExpiresAt}, ${NOW})`,
      updatedAt: workSessions.updatedAt,
    })
    .where(
      and(
        eq(workSessions.projectId, tx.projectId),
        sql`work_sessions.status = 'active'`,
        eqIfGiven(workSessions.ticketId, where.ticketId),
        sessionIsWithin(where),
      ),
    );
}
