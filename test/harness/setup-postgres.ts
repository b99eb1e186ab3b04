import { randomBytes } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pino } from "pino";
import { openDatabase } from "../../src/db/open.js";
import { query } from "./query.js";

async function startCluster() {
  if (process.env.TEST_DATABASE_URL) return { url: process.env.TEST_DATABASE_URL, stop() {} };
  const { PostgreSqlContainer } = await import("@testcontainers/postgresql");
  const container = await new PostgreSqlContainer("postgres:17").start();
  return { url: container.getConnectionUri(), stop: () => container.stop() };
}

/** The service runs as it would on managed Postgres: as an owner who may create roles and is no superuser. */
export default async function setUp(project) {
  const cluster = await startCluster();
  const owner = `specyard_test_${randomBytes(4).toString("hex")}`;
  const password = randomBytes(12).toString("hex");
  const template = `${owner}_template`;
  await query(cluster.url, `create role ${owner} login createrole password '${password}'`);
  // From Postgres 16, only a role's maker may grant it, and an earlier run's owner may have been that.
  const made = await query(cluster.url, "select from pg_roles where rolname = 'specyard_tenant'");
  if (made.length > 0) await query(cluster.url, `grant specyard_tenant to ${owner}`);
  await query(cluster.url, `create database ${template} owner ${owner}`);

  const ownerUrl = Object.assign(new URL(cluster.url), { username: owner, password, pathname: template }).href;
  await (await openDatabase({ databaseUrl: ownerUrl, dataDir: "" }, pino({ level: "silent" }))).close();
  const scratch = await mkdtemp(join(tmpdir(), "specyard-test-"));
  project.provide("storage", { scratch, template, postgres: { clusterUrl: cluster.url, ownerUrl, owner } });

  return async () => {
    for (const { datname } of await query(
      cluster.url,
      "select datname from pg_database where starts_with(datname, $1)",
      [owner],
    )) {
      await query(cluster.url, `drop database ${datname} with (force)`);
    }
    await query(cluster.url, `drop role ${owner}`);
    await rm(scratch, { recursive: true, force: true });
    await cluster.stop();
  };
}
