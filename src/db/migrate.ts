import { fileURLToPath } from "node:url";
import { sql } from "drizzle-orm";
import { readMigrationFiles } from "drizzle-orm/migrator";
import type { Driver } from "./driver.js";

const CONFIG = { migrationsFolder: fileURLToPath(new URL("../../migrations", import.meta.url)) };
/** Any number that no other program in the database uses. */
const MIGRATION_LOCK = 47_470_001;

/** A dump holds no roles, so after a restore into another cluster every call could fail on this. */
const ACT_AS_TENANT = "begin; set local role specyard_tenant; select from projects limit 0; commit";

/** Brings the schema up to date. Replicas that start together take turns. */
export async function migrate(driver: Driver): Promise<void> {
  const connection = await driver.connect();
  try {
    await connection.run(`set statement_timeout = 0; select pg_advisory_lock(${MIGRATION_LOCK})`);
    await connection.migrate(CONFIG);
    const applied = await connection.db.$count(sql`drizzle.__drizzle_migrations`);
    const known = readMigrationFiles(CONFIG).length;
    if (applied > known) {
      throw new Error(
        `The database has ${applied} migrations and this build knows ${known}: a newer Specyard wrote it. Upgrade this one.`,
      );
    }
    await connection.run(ACT_AS_TENANT).catch((error) => {
      throw new Error(
        `The role specyard_tenant is missing or lacks its rights (${error.message}). ` +
          "Create it before restoring a backup, as docs/self-hosting.md shows.",
      );
    });
  } finally {
    // Closing the connection gives back the lock and the timeout.
    connection.release({ broken: true });
  }
}
