import { fileURLToPath } from "node:url";
import { sql } from "drizzle-orm";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { migrate as applyMigrations } from "drizzle-orm/node-postgres/migrator";
import type { Logger } from "pino";
import type { Connection, Driver } from "./driver.js";

const CONFIG = { migrationsFolder: fileURLToPath(new URL("../../migrations", import.meta.url)) };
/** Any number that no other program in the database uses. */
const MIGRATION_LOCK = 47_470_001;
const LOCK_HOLDER = `select pid from pg_locks where locktype = 'advisory' and objid = ${MIGRATION_LOCK} and granted
  and database = (select oid from pg_database where datname = current_database())`;
const REPORT_EVERY_MS = 10_000;

/** A dump holds no roles, so after a restore into another cluster every call could fail on this. */
const ACT_AS_TENANT = "begin; set local role specyard_tenant; select from projects limit 0; commit";

/** Brings the schema up to date. Replicas that start together take turns. */
export async function migrate(driver: Driver, log: Logger): Promise<void> {
  const connection = await driver.connect();
  const reporting = setInterval(
    () => log.warn("Still migrating the database. If this lasts, pg_stat_activity shows what it waits for."),
    REPORT_EVERY_MS,
  );
  try {
    await connection.withoutTimeLimit(async () => {
      await takeLock(connection, log);
      await applyMigrations(connection.db, CONFIG);
    });
    await checkSchema(connection);
  } finally {
    clearInterval(reporting);
    // Closing the connection gives back the lock.
    connection.release({ broken: true });
  }
}

async function takeLock({ run }: Connection, log: Logger): Promise<void> {
  for (const { pid } of (await run(LOCK_HOLDER)).rows) {
    log.warn(
      `Waiting for the migration lock, which database process ${pid} holds. Another replica may be starting. ` +
        `If none is, free it with: select pg_terminate_backend(${pid})`,
    );
  }
  await run(`select pg_advisory_lock(${MIGRATION_LOCK})`);
}

async function checkSchema({ db, run }: Connection): Promise<void> {
  const applied = await db.$count(sql`drizzle.__drizzle_migrations`);
  const known = readMigrationFiles(CONFIG).length;
  if (applied > known) {
    throw new Error(
      `The database has ${applied} migrations and this build knows ${known}: a newer Specyard wrote it. Upgrade this one.`,
    );
  }
  await run(ACT_AS_TENANT).catch((error) => {
    throw new Error(
      `The role specyard_tenant is missing or lacks its rights (${error.message}). ` +
        "Create it before restoring a backup, as docs/self-hosting.md shows.",
    );
  });
}
