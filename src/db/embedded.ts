import { existsSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { PGlite, types } from "@electric-sql/pglite";
import { drizzle } from "drizzle-orm/pglite";
import { migrate } from "drizzle-orm/pglite/migrator";
import { type Driver, SESSION_SETUP } from "./driver.js";
import { lockFolder } from "./folder-lock.js";

/** PGlite's own conversion makes a string of every byte, which holds the event loop for seconds on a large document. */
const BYTES = {
  serializers: { [types.BYTEA]: (bytes: Uint8Array): string => `\\x${Buffer.from(bytes).toString("hex")}` },
  parsers: { [types.BYTEA]: (text: string): Uint8Array => Buffer.from(text.slice(2), "hex") },
};

export async function openEmbedded(dataDir: string): Promise<Driver> {
  // V8 would otherwise spend seconds optimising code that Postgres runs only while it starts.
  setFlagsFromString("--wasm-tiering-budget=100000000");
  const unlock = lockFolder(dataDir);
  const folder = join(dataDir, "database");
  if (!existsSync(folder)) await initialise(folder);
  const client = await PGlite.create(folder, BYTES);
  await client.exec(SESSION_SETUP);
  const db = drizzle({ client, casing: "snake_case" });

  // There is one connection, so callers queue for it.
  let lastInQueue = Promise.resolve();
  async function takeTurn(): Promise<() => void> {
    const ahead = lastInQueue;
    let release = (): void => {};
    lastInQueue = new Promise((resolve) => {
      release = resolve;
    });
    await ahead;
    // PGlite never waits for I/O, so a queue of callers would otherwise keep the event loop from the network.
    await setImmediate();
    return release;
  }

  return {
    kind: "embedded",
    capacity: 1,
    async connect() {
      const release = await takeTurn();
      return { db, run: (script) => client.exec(script), migrate: (config) => migrate(db, config), release };
    },
    async close() {
      const release = await takeTurn();
      await client.close();
      unlock();
      release();
    },
  };
}

/** A kill during PGlite's first start leaves a folder that never opens, so it gets its real name last. */
async function initialise(folder: string): Promise<void> {
  const unfinished = `${folder}.unfinished`;
  await rm(unfinished, { recursive: true, force: true });
  await (await PGlite.create(unfinished)).close();
  await rename(unfinished, folder);
}
