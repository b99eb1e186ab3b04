// Housekeeping that no call waits for. Replicas may all run it.

import { lt, type SQL, sql } from "drizzle-orm";
import type { PgTable } from "drizzle-orm/pg-core";
import type { Logger } from "pino";
import { withoutParameters } from "../db/faults.js";
import {
  connectionSecrets,
  connections,
  idempotencyKeys,
  NOW,
  oauthClients,
  personSignIns,
  sessionTokens,
  signIns,
} from "../db/schema/index.js";
import { analyseGrownTables } from "../db/statistics.js";
import { KEY_HAS_EXPIRED } from "../domain/core/idempotency.js";
import type { Services } from "../domain/core/tenant.js";
import { CLIENT_IS_FORGOTTEN } from "../domain/oauth/clients.js";
import { SESSION_HAS_ENDED } from "../domain/projects/session-tokens.js";
import { lapseRecorder } from "./record-lapses.js";
import { noticeOverdueMerges } from "./record-overdue-merges.js";

const SWEEP_EVERY_MS = 5 * 60_000;
const CHECKPOINT_EVERY_MS = 30_000;
const ANALYSE_EVERY_MS = 1000;
const LAPSES_EVERY_MS = 1000;
/** Postgres may take ten seconds to count a write. */
const COUNTED_WITHIN_MS = 15_000;
const ROWS_AT_ONCE = 1000;

/** Returns the function that stops it. */
export function startUpkeep(services: Services, log: Logger): () => Promise<void> {
  const { database } = services;
  const stopping = new AbortController();
  const running = new Set<Promise<void>>();
  function repeat(everyMs: number, chore: () => Promise<void>, firstInMs = everyMs): void {
    setTimeout(() => {
      if (stopping.signal.aborted) return;
      const run = chore()
        .catch((error) => log.warn(`Upkeep failed, and will be tried again: ${withoutParameters(error)}`))
        .finally(() => {
          running.delete(run);
          repeat(everyMs, chore);
        });
      running.add(run);
    }, firstInMs).unref();
  }

  /** Expired rows are already ignored. They go in batches, so that a backlog of them stays within the time limit. */
  async function sweep(table: PgTable, hasExpired: SQL): Promise<void> {
    const batch = sql`ctid = any(array(
      select ctid from ${table} where ${hasExpired} limit ${ROWS_AT_ONCE} for update skip locked))`;
    for (let deleted = ROWS_AT_ONCE; deleted === ROWS_AT_ONCE && !stopping.signal.aborted; ) {
      deleted = (await database.asOwner((db) => db.delete(table).where(batch).returning({ one: sql`1` }))).length;
    }
  }
  // Also at the start, since a server on a laptop may never run for five minutes.
  repeat(SWEEP_EVERY_MS, () => sweep(idempotencyKeys, KEY_HAS_EXPIRED), 0);
  repeat(
    SWEEP_EVERY_MS,
    async () => {
      for (const table of [signIns, personSignIns, connections, connectionSecrets])
        await sweep(table, lt(table.expiresAt, NOW));
      await sweep(oauthClients, CLIENT_IS_FORGOTTEN);
    },
    0,
  );
  repeat(SWEEP_EVERY_MS, () => sweep(sessionTokens, SESSION_HAS_ENDED), 0);

  repeat(LAPSES_EVERY_MS, lapseRecorder(services));
  repeat(SWEEP_EVERY_MS, () => noticeOverdueMerges(services));

  /** So that an idle server leaves its database idle. */
  const wroteWithin = (ms: number): boolean => performance.now() - database.lastWriteAt < ms;
  repeat(ANALYSE_EVERY_MS, async () => {
    if (wroteWithin(COUNTED_WITHIN_MS)) await analyseGrownTables(database);
  });
  function afterWrites(everyMs: number, script: string): void {
    repeat(everyMs, async () => {
      if (wroteWithin(everyMs)) await database.run(script);
    });
  }
  // PGlite has no autovacuum, and no checkpointer to keep its log from growing until the server stops.
  if (database.kind === "embedded") {
    afterWrites(SWEEP_EVERY_MS, "vacuum analyze");
    afterWrites(CHECKPOINT_EVERY_MS, "checkpoint");
  }

  return async () => {
    stopping.abort();
    await Promise.all(running);
  };
}
