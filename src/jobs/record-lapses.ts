import { asc, sql } from "drizzle-orm";
import { unique } from "../base/lists.js";
import { LAPSE_IS_UNRECORDED, NOW, workSessions } from "../db/schema/index.js";
import { serverIn } from "../domain/core/caller.js";
import type { Services } from "../domain/core/tenant.js";
import { Tenant } from "../domain/core/tenant.js";
import { recordLapses } from "../domain/lifecycle/lapses.js";

/** Another replica may have handed out a lease, and then died. */
const LOOK_AT_LEAST_EVERY_MS = 60_000;

/**
 * Returns the chore that gives each lapsed lease its event. It may be called often: it asks the database only when a
 * lease is due, or when a write may have made a shorter one.
 */
export function lapseRecorder(services: Services): () => Promise<void> {
  const { database } = services;
  let lookedAt = 0;
  let dueAt = 0;
  return async () => {
    if (performance.now() < dueAt && database.lastWriteAt < lookedAt) return;
    // A write is noted just before it commits, so look once more after the last.
    lookedAt = performance.now() - 1000;
    const { projectId, leaseExpiresAt } = workSessions;
    const first = await database.asOwner((db) =>
      db
        .select({ projectId, inMs: sql`1000 * extract(epoch from ${leaseExpiresAt} - ${NOW})`.mapWith(Number) })
        .from(workSessions)
        .where(LAPSE_IS_UNRECORDED)
        .orderBy(asc(leaseExpiresAt))
        .limit(100),
    );
    dueAt = performance.now() + Math.min(first[0]?.inMs ?? Number.POSITIVE_INFINITY, LOOK_AT_LEAST_EVERY_MS);
    for (const id of unique(first.filter(({ inMs }) => inMs <= 0).map((row) => row.projectId))) {
      await new Tenant(services, serverIn(id)).write(recordLapses);
    }
  };
}
