import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pino } from "pino";
import { openDatabase } from "../../src/db/open.js";

/** PGlite takes seconds to initialise, so that is done once and the folder is copied. */
export default async function setUp(project) {
  const scratch = await mkdtemp(join(tmpdir(), "specyard-test-"));
  const template = join(scratch, "template");
  await (await openDatabase({ dataDir: template }, pino({ level: "silent" }))).close();
  project.provide("storage", { scratch, template });
  return () => rm(scratch, { recursive: true, force: true });
}
