import { sql } from "drizzle-orm";
import type { Database } from "./database.js";

/** Below this, any plan is a good one. */
const SMALL_ROWS = 200;

/**
 * A plan that was made for a small table stays until the table is analysed. After an import, autovacuum takes up to a
 * minute to get to that, so each table is also analysed whenever it has doubled.
 */
export async function analyseGrownTables(database: Database): Promise<void> {
  const grown = await database.asOwner((db) =>
    db
      .select({ name: sql<string>`oid::regclass::text` })
      .from(sql`pg_class`)
      .where(sql`relnamespace = 'public'::regnamespace and relkind = 'r' and pg_has_role(relowner, 'usage')
        and pg_stat_get_live_tuples(oid) > greatest(2 * reltuples, ${SMALL_ROWS})`),
  );
  for (const { name } of grown) await database.asOwner((db) => db.execute(`analyze (skip_locked) ${name}`));
}
