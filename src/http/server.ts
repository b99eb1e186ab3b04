import { type AddressInfo, isIPv6 } from "node:net";
import type { Logger } from "pino";
import type { ServerConfig } from "../base/config.js";
import { readNote, writeNote } from "../base/data-folder.js";
import type { WorkerLimits } from "../base/workers/worker-process.js";
import { DiffWorkers } from "../comparison/diff-workers.js";
import type { Database } from "../db/database.js";
import { openDatabase } from "../db/open.js";
import { Waiters } from "../domain/core/waiters.js";
import { Authenticator } from "../domain/projects/authenticator.js";
import { type CreatedProject, createProject, listProjects } from "../domain/projects/operator.js";
import { newSecret } from "../domain/projects/tokens.js";
import { startDeliveries } from "../jobs/deliver-webhooks.js";
import { startUpkeep } from "../jobs/upkeep.js";
import type { App } from "./context.js";
import { watchConnections } from "./idle-connections.js";
import { Readers } from "./reader/readers.js";
import { downloadQueue } from "./results.js";
import { StopSignals } from "./stop-signals.js";

export interface RunningServer {
  /** Where it listens. */
  url: string;
  publicUrl: string;
  operatorToken: string;
  database: Database;
  /** Whether it started with no project, and the one that it then made on the embedded database. */
  wasEmpty: boolean;
  firstProject?: CreatedProject;
  /** Lets the calls in flight finish. */
  close(): Promise<void>;
}

export async function startServer(
  config: ServerConfig,
  log: Logger,
  workerLimits?: WorkerLimits,
): Promise<RunningServer> {
  // The app's many modules load while the embedded database starts in its own thread.
  // Postgres comes after them: loading holds the event loop, and its connections would time out meanwhile.
  const modules = Promise.all([import("./app.js"), import("./metrics.js")]);
  if (config.databaseUrl) await modules;
  const [database, [{ buildApp }, { createMetrics }]] = await Promise.all([openDatabase(config, log), modules]);
  const services = {
    database,
    workers: new DiffWorkers(workerLimits),
    readers: new Readers(),
    waiters: new Waiters(database.changes),
  };
  const operatorToken = config.operatorToken ?? embeddedOperatorToken(config.dataDir);
  const publicUrl = (): string => config.publicUrl ?? url;
  const stopSignals = new StopSignals();
  let url = "";
  const app = await buildApp(
    {
      ...services,
      config,
      operatorToken,
      publicUrl,
      stopSignals,
      downloads: downloadQueue(),
      authenticator: new Authenticator(database),
      metrics: createMetrics(services),
    },
    log,
  );
  const closeIdleConnections = watchConnections(app.server);
  const stopUpkeep = startUpkeep(services, log);
  let stopDeliveries: (() => Promise<void>) | undefined;

  async function close(): Promise<void> {
    stopSignals.close();
    database.hurry();
    // A keep-alive connection whose call ends during the shutdown would otherwise hold it up.
    const sweep = setInterval(closeIdleConnections, 50);
    await Promise.all([app.close(), stopUpkeep(), stopDeliveries?.()]).finally(() => clearInterval(sweep));
    await Promise.all([services.workers.close(), services.readers.close(), database.close()]);
  }

  try {
    url = await listen(app, config);
    stopDeliveries = startDeliveries(database, { publicUrl: publicUrl(), allowedHosts: config.outboundAllow }, log);
    // Only now, so that a taken port does not cost the tokens that are shown once.
    const wasEmpty = (await listProjects(database)).length === 0;
    const isEmbedded = database.kind === "embedded";
    if (isEmbedded) writeNote(config.dataDir, "address", url);
    const firstProject = wasEmpty && isEmbedded ? await createProject(database, "default") : undefined;
    return { url, publicUrl: publicUrl(), operatorToken, database, wasEmpty, firstProject, close };
  } catch (error) {
    await close();
    throw error;
  }
}

function embeddedOperatorToken(dataDir: string): string {
  const known = readNote(dataDir, "admin-token");
  if (known) return known;
  const token = newSecret();
  writeNote(dataDir, "admin-token", token);
  return token;
}

async function listen(app: App, { host, port }: ServerConfig): Promise<string> {
  await app.listen({ host, port }).catch((error) => {
    const isTaken = error.code === "EADDRINUSE";
    throw new Error(
      isTaken
        ? `Port ${port} on ${host} is already in use. Stop what listens there, or set PORT.`
        : `Cannot listen on HOST ${host} and PORT ${port}: ${error.message}`,
    );
  });
  const reachable = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${(app.server.address() as AddressInfo).port}`;
}
