import { randomBytes } from "node:crypto";
import { cp, mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { inject } from "vitest";
import { query } from "./query.js";

export const OPERATOR_TOKEN = "operator-token-for-tests";

export const onPostgres = () => inject("storage").postgres !== undefined;

/** An empty folder that is removed when the run ends. */
export const scratchFolder = () => mkdtemp(join(inject("storage").scratch, "t-"));

/** The variables that start a server on a database of its own: a migrated one, or with `blank` one that is new. */
export async function freshEnvironment({ blank = false } = {}) {
  const { template, postgres } = inject("storage");
  const dataDir = join(await scratchFolder(), "data");
  const environment = {
    PORT: "0",
    SPECYARD_DATA_DIR: dataDir,
    SPECYARD_ADMIN_TOKEN: OPERATOR_TOKEN,
    SPECYARD_RATE_LIMIT: "0",
    LOG_LEVEL: "error",
  };
  if (!postgres) {
    if (!blank) await cp(template, dataDir, { recursive: true });
    return environment;
  }
  const name = `${postgres.owner}_${randomBytes(4).toString("hex")}`;
  await query(
    postgres.clusterUrl,
    `create database ${name} owner ${postgres.owner} ${blank ? "" : `template ${template}`}`,
  );
  return { ...environment, DATABASE_URL: Object.assign(new URL(postgres.ownerUrl), { pathname: name }).href };
}
