import type { Logger } from "pino";
import { Database } from "./database.js";
import { ConnectionLost, withoutParameters } from "./faults.js";
import { migrate } from "./migrate.js";
import { openPostgres } from "./postgres.js";

export interface Storage {
  databaseUrl?: string;
  dataDir: string;
}

/** Opens Postgres, or without a URL the embedded database, and migrates it. */
export async function openDatabase({ databaseUrl, dataDir }: Storage, log: Logger): Promise<Database> {
  // A server on Postgres does not pay for loading PGlite.
  const driver = databaseUrl
    ? openPostgres(databaseUrl, log)
    : await (await import("./embedded.js")).openEmbedded(dataDir);
  try {
    await migrate(driver);
  } catch (error) {
    await driver.close();
    if (!(error instanceof ConnectionLost)) throw withoutParameters(error);
    const [cause] = error.cause instanceof AggregateError ? error.cause.errors : [error.cause];
    throw new Error(
      `Cannot connect to the database in DATABASE_URL: ${cause instanceof Error ? cause.message : cause}`,
    );
  }
  return new Database(driver);
}
