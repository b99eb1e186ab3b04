// Saves the sample project as this release stores it, for later releases to open. It needs pg_dump, and a Postgres in
// which it may make a database: TEST_DATABASE_URL=postgres://... npm run fixtures
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { writeFile } from "node:fs/promises";
import pg from "pg";
import { pino } from "pino";
import { readServerConfig } from "../src/base/config.js";
import { VERSION } from "../src/base/version.js";
import { Server } from "../src/client/server.js";
import { createProject } from "../src/domain/projects/operator.js";
import { startServer } from "../src/http/server.js";
import { fillBacklog } from "./fixtures/sample-backlog.js";
import { fillProject } from "./fixtures/sample-project.js";

const clusterUrl = process.env.TEST_DATABASE_URL;
if (!clusterUrl) throw new Error("Set TEST_DATABASE_URL to a Postgres in which this script may make a database.");
const name = `specyard_fixtures_${randomBytes(4).toString("hex")}`;
const databaseUrl = Object.assign(new URL(clusterUrl), { pathname: name }).href;
const stem = `test/fixtures/sample-${VERSION}`;

async function saveExport(): Promise<void> {
  const variables = { PORT: "0", DATABASE_URL: databaseUrl, SPECYARD_ADMIN_TOKEN: randomBytes(16).toString("hex") };
  const server = await startServer(readServerConfig(variables), pino({ level: "error" }));
  try {
    const { tokens } = await createProject(server.database, "Sample");
    // A lease that has run out reads the same in any later year.
    await fillProject(server.url, tokens, 1);
    await fillBacklog(server.url, tokens);
    const admin = new Server(server.url, { token: tokens.admin, source: "the admin token" });
    await writeFile(`${stem}.ndjson`, await admin.send("GET", "/api/v1/export"));
    // So that a test can show that stored tokens still work, they become sample-admin and sample-write.
    await server.database.run("update tokens set hash = encode(sha256(('sample-' || role)::bytea), 'hex')");
  } finally {
    await server.close();
  }
}

async function saveDump(): Promise<void> {
  const dump = execFileSync("pg_dump", ["--inserts", "--no-owner", databaseUrl], { encoding: "utf8" });
  // Without psql's own commands, the comments, and a setting that only Postgres 17 knows, any driver can run it.
  const plain = dump.replace(/^(\\(un)?restrict |--|SET transaction_timeout).*\n/gm, "").replace(/\n{3,}/g, "\n\n");
  await writeFile(`${stem}.sql`, plain.trimStart());
}

const cluster = new pg.Client(clusterUrl);
await cluster.connect();
await cluster.query(`create database ${name}`);
try {
  await saveExport();
  await saveDump();
  console.log(`Wrote ${stem}.ndjson and ${stem}.sql.`);
} finally {
  await cluster.query(`drop database ${name} with (force)`);
  await cluster.end();
}
