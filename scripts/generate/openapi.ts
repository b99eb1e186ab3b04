import { pino } from "pino";
import { readServerConfig } from "../../src/base/config.js";
import { DiffWorkers } from "../../src/comparison/diff-workers.js";
import { Database } from "../../src/db/database.js";
import { openPostgres } from "../../src/db/postgres/driver.js";
import { Waiters } from "../../src/domain/core/waiters.js";
import { Authenticator } from "../../src/domain/projects/authenticator.js";
import { buildApp } from "../../src/http/app.js";
import { createMetrics } from "../../src/http/metrics.js";
import { Readers } from "../../src/http/reader/readers.js";
import { downloadQueue } from "../../src/http/results.js";
import { StopSignals } from "../../src/http/stop-signals.js";

/** What the app serves at /api/v1/openapi.json. A pool connects at its first query, and this makes none. */
export async function describeRoutes(): Promise<object> {
  const log = pino({ level: "silent" });
  const database = new Database(openPostgres("postgres://", log));
  const services = {
    database,
    workers: new DiffWorkers(),
    readers: new Readers(),
    waiters: new Waiters(database.changes),
  };
  const app = await buildApp(
    {
      ...services,
      config: readServerConfig({}),
      operatorToken: "",
      publicUrl: () => "",
      authenticator: new Authenticator(services.database),
      metrics: createMetrics(services),
      downloads: downloadQueue(),
      stopSignals: new StopSignals(),
    },
    log,
  );
  try {
    await app.ready();
    return app.swagger();
  } finally {
    await Promise.all([app.close(), services.workers.close(), services.database.close()]);
  }
}
