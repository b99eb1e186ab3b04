import { and, eq } from "drizzle-orm";
import { tickets } from "../db/schema/index.js";
import { serverIn } from "../domain/core/caller.js";
import type { Services } from "../domain/core/tenant.js";
import { Tenant } from "../domain/core/tenant.js";
import { MERGE_IS_OVERDUE, recordOverdueMerges } from "../domain/lifecycle/merging.js";

export async function noticeOverdueMerges(services: Services): Promise<void> {
  const found = await services.database.asOwner((db) =>
    db
      .selectDistinct({ projectId: tickets.projectId })
      .from(tickets)
      .where(and(MERGE_IS_OVERDUE, eq(tickets.overdueRecorded, false))),
  );
  for (const { projectId } of found) await new Tenant(services, serverIn(projectId)).write(recordOverdueMerges);
}
