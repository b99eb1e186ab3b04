import type { Logger } from "pino";
import { Database } from "./database.js";
import type { Driver } from "./driver.js";
import { openEmbedded } from "./embedded/driver.js";
import { DiskFull, knownFault, ReadOnly, withoutParameters } from "./faults.js";
import { migrate } from "./migrate.js";
import { checkAddress } from "./postgres/check-address.js";
import { openPostgres } from "./postgres/driver.js";

export interface Storage {
  databaseUrl?: string;
  databaseConnections?: number;
  dataDir: string;
}

/** Opens Postgres, or without a URL the embedded database, and migrates it. */
export async function openDatabase(storage: Storage, log: Logger): Promise<Database> {
  const { databaseUrl, databaseConnections, dataDir } = storage;
  let driver: Driver | undefined;
  try {
    if (databaseUrl) await checkAddress(databaseUrl);
    driver = databaseUrl ? openPostgres(databaseUrl, log, databaseConnections) : await openEmbedded(dataDir, log);
    await migrate(driver, log);
    return new Database(driver);
  } catch (error) {
    await driver?.close();
    throw forOperator(
      withoutParameters(error),
      databaseUrl ? "the database in DATABASE_URL" : `the database in ${dataDir}`,
    );
  }
}

/** A refusal speaks to a caller who can try again. A start that fails needs the cause. */
function forOperator(error: unknown, database: string): unknown {
  const fault = knownFault(error);
  if (!(fault?.cause instanceof Error)) return error;
  const problem = `Cannot open ${database}: ${fault.cause.message}.`;
  if (fault instanceof DiskFull) return new Error(`${problem} Free some space on its disk.`);
  if (fault instanceof ReadOnly) return new Error(`${problem} Use the primary's address, and check its storage quota.`);
  return new Error(problem);
}
