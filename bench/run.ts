// npm run bench [-- <row>...]. The table goes to standard output, and progress to standard error.
import { availableParallelism, cpus } from "node:os";
import { openCluster, query } from "./rig/cluster.js";
import { scoped, unwind } from "./rig/defer.js";
import { HEADING, isMet, lineOf, type Row } from "./rig/figure.js";
import { embedded } from "./rows/embedded.js";
import { flood } from "./rows/flood.js";
import { importing } from "./rows/importing.js";
import { memory } from "./rows/memory.js";
import { million } from "./rows/million.js";
import { peers } from "./rows/peers.js";
import { projects } from "./rows/projects.js";
import { runner } from "./rows/runner.js";
import { scale } from "./rows/scale.js";
import { stalls } from "./rows/stalls.js";
import { throughput } from "./rows/throughput.js";
import { waiting } from "./rows/waiting.js";

const ROWS = new Map<string, Row>(
  Object.entries({
    scale,
    million,
    throughput,
    peers,
    flood,
    stalls,
    waiting,
    memory,
    embedded,
    projects,
    importing,
    runner,
  }),
);

async function describeMachine(cluster: string): Promise<string> {
  const [postgres] = await query<{ version: string; durable: boolean }>(
    cluster,
    `select current_setting('server_version') as version,
      current_setting('fsync') = 'on' and current_setting('synchronous_commit') <> 'off' as durable`,
  );
  if (!postgres?.durable) throw new Error("The benchmark needs Postgres with fsync and synchronous_commit on.");
  return `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}, Postgres ${postgres.version}`;
}

const names = process.argv.length > 2 ? process.argv.slice(2) : [...ROWS.keys()];
const rows = names.flatMap((name) => ROWS.get(name) ?? []);
if (rows.length < names.length) {
  console.error(`The rows are: ${[...ROWS.keys()].join(", ")}.`);
  process.exit(2);
}

for (const event of ["SIGINT", "SIGTERM", "unhandledRejection"]) {
  process.on(event, (reason) => {
    console.error(reason);
    void unwind().finally(() => process.exit(2));
  });
}
await scoped(async () => {
  const cluster = await openCluster();
  console.log(`${await describeMachine(cluster)}\n\n${HEADING}`);
  for (const row of rows) {
    const figures = await scoped(() => row(cluster));
    console.log(figures.map(lineOf).join("\n"));
    if (!figures.every(isMet)) process.exitCode = 1;
  }
});
