// Postgres's initdb takes PGlite many seconds, so the build runs it and a first start unpacks the result.
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { create, extract } from "tar";

/** The same file whether this one runs from src/ or dist/. */
const ARCHIVE = fileURLToPath(new URL("../../../dist/empty-database.tgz", import.meta.url));

/** No other database is ever made from the templates, and they are two thirds of the files. */
const DROP_TEMPLATES = [
  "update pg_database set datistemplate = false",
  "drop database template0",
  "drop database template1",
];

async function runInitdb(folder: string): Promise<void> {
  const { PGlite } = await import("@electric-sql/pglite");
  const database = await PGlite.create(folder);
  for (const statement of DROP_TEMPLATES) await database.exec(statement);
  await database.close();
}

export async function buildEmptyDatabase(): Promise<void> {
  if (existsSync(ARCHIVE)) return;
  const folder = await mkdtemp(join(tmpdir(), "specyard-"));
  try {
    await runInitdb(folder);
    const unfinished = `${ARCHIVE}.${process.pid}`;
    await create({ cwd: folder, file: unfinished, gzip: true, portable: true }, ["."]);
    await rename(unfinished, ARCHIVE);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** A kill half way leaves a folder that never opens, so it gets its real name last. */
export async function makeEmptyDatabase(folder: string): Promise<void> {
  await buildEmptyDatabase();
  const unfinished = `${folder}.unfinished`;
  await rm(unfinished, { recursive: true, force: true });
  await mkdir(unfinished, { mode: 0o700 });
  extract({ file: ARCHIVE, cwd: unfinished, sync: true, strict: true, preserveOwner: false });
  await rename(unfinished, folder);
}
