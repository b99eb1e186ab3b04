// `npm run demo`: a throwaway server, a project with a past, and scripted agents that carry on with it.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import closeWithGrace from "close-with-grace";
import { pino } from "pino";
import { readServerConfig } from "../../src/base/config.js";
import { present } from "../../src/base/errors.js";
import { startServer } from "../../src/http/server.js";
import { backdate } from "./backdate.js";
import { seed } from "./seed.js";
import { keepWorking } from "./worker.js";

const dataDir = await mkdtemp(join(tmpdir(), "specyard-demo-"));
const removeData = (): Promise<void> => rm(dataDir, { recursive: true, force: true });

console.log("Setting up the demo…");
// Of the environment only the port is taken, so that the demo can never write to a real database.
const config = readServerConfig({ PORT: process.env.PORT ?? "0", SPECYARD_DATA_DIR: dataDir });
const server = await startServer(config, pino({ level: "error" })).catch(async (error: Error) => {
  await removeData();
  console.error(error.message);
  process.exit(2);
});
const stopping = new AbortController();
closeWithGrace({ delay: 10_000 }, async ({ err }) => {
  if (err) console.error(err);
  stopping.abort();
  await server.close();
  await removeData();
});

const { admin } = present(server.firstProject).tokens;
const workers = await seed(server.url, admin);
await backdate(server.database);
console.log(`
The board is at ${server.url}
Sign in with    ${admin}

Agents are working through the backlog, and a pipeline merges their work. "Needs you" has what they wait for.
Ctrl+C stops the demo and deletes its data.`);

await Promise.all(workers.map((worker) => keepWorking(worker, stopping.signal)));
