import { existsSync, statfsSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import pg from "pg";
import type { Logger } from "pino";
import { MIB } from "../../base/limits.js";
import { type Connection, type Driver, queriesOver, SESSION_SETUP } from "../driver.js";
import { ConnectionLost, DiskFull, knownFault } from "../faults.js";
import { lockFolder } from "./folder-lock.js";
import { ThreadSocket } from "./thread-socket.js";

/** Postgres dies when it cannot add a 16 MiB file to its log. Writes stop before that, so that reads can go on. */
const LEAST_FREE_BYTES = 32 * MIB;

interface Running extends Omit<Connection, "release"> {
  socket: ThreadSocket;
  ended: Promise<unknown>;
}

export async function openEmbedded(dataDir: string, log: Logger): Promise<Driver> {
  // V8 would otherwise spend seconds optimising code that Postgres runs only while it starts.
  setFlagsFromString("--wasm-tiering-budget=100000000");
  const unlock = lockFolder(dataDir);
  const folder = join(dataDir, "database");
  let running: Running | undefined;
  let hurried = false;

  function checkDisk(): void {
    const { bavail, bsize } = statfsSync(dataDir);
    if (bavail * bsize >= LEAST_FREE_BYTES) return;
    const free = `${Math.floor((bavail * bsize) / MIB)} MiB free, and needs ${LEAST_FREE_BYTES / MIB}`;
    throw new DiskFull(new Error(`The disk of ${dataDir} has ${free}`));
  }

  /** The database starts at the first call, and again after it has died, when Postgres recovers from its log. */
  async function ensureRunning(): Promise<Running> {
    if (running && !running.socket.destroyed) return running;
    await running?.ended;
    if (hurried) throw new Error("The server is closing");
    checkDisk();
    if (!existsSync(folder)) await (await import("./empty-database.js")).makeEmptyDatabase(folder);
    running = await start(folder, log);
    return running;
  }

  // There is one connection, so callers queue for it.
  let lastInQueue = Promise.resolve();
  async function takeTurn(): Promise<() => void> {
    const ahead = lastInQueue;
    let release = (): void => {};
    lastInQueue = new Promise((resolve) => {
      release = resolve;
    });
    await ahead;
    return release;
  }

  return {
    kind: "embedded",
    capacity: { tenants: 1, owners: 2 },
    async connect() {
      const release = await takeTurn();
      try {
        return { ...(await ensureRunning()), release };
      } catch (error) {
        release();
        throw knownFault(error) ?? new ConnectionLost(error);
      }
    },
    checkDisk,
    hurry() {
      hurried = true;
      running?.socket.hurry();
    },
    async close() {
      const release = await takeTurn();
      hurried = true;
      await running?.socket.shutDown();
      unlock();
      release();
    },
  };
}

async function start(folder: string, log: Logger): Promise<Running> {
  const socket = new ThreadSocket(folder);
  const ended = new Promise((resolve) => socket.once("close", resolve));
  // Spelled out, or `pg` would take them from the PG* variables.
  const client = new pg.Client({
    stream: () => socket,
    user: "postgres",
    database: "postgres",
    ssl: false,
    pipeline: true,
  });
  // Its queries fail with the same error.
  client.on("error", () => {});
  await client.connect();
  socket.once("error", (error) => log.warn(`The embedded database stopped: ${error.cause ?? error.message}`));
  await client.query(SESSION_SETUP);
  async function withoutTimeLimit<T>(work: () => Promise<T>): Promise<T> {
    socket.hasTimeLimit = false;
    return work().finally(() => {
      socket.hasTimeLimit = true;
    });
  }
  return { ...queriesOver(client), withoutTimeLimit, socket, ended };
}
