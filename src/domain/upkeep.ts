import { lt } from "drizzle-orm";
import type { Database } from "../db/database.js";
import { idempotencyKeys, NOW, signIns } from "../db/schema/index.js";
import { KEY_HAS_EXPIRED } from "./idempotency.js";

/** Housekeeping that nothing waits for: expired rows are already ignored. Replicas may all run it. */
export async function upkeep(database: Database): Promise<void> {
  await database.asOwner(async (db) => {
    await db.delete(idempotencyKeys).where(KEY_HAS_EXPIRED);
    await db.delete(signIns).where(lt(signIns.expiresAt, NOW));
  });
  // PGlite has no autovacuum.
  if (database.kind === "embedded") await database.run("vacuum analyze");
}
