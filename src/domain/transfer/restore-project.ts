import { and, eq } from "drizzle-orm";
import { present } from "../../base/errors.js";
import type { Database } from "../../db/database.js";
import { withoutParameters } from "../../db/faults.js";
import { projects, tickets, tokens } from "../../db/schema/index.js";
import { isAnyOf, type Scope } from "../../db/statement.js";
import { type CreatedProject, insertProject } from "../projects/operator.js";
import { projectColumns } from "../projects/project.js";
import { DEFAULT_SETTINGS } from "../projects/settings.js";
import { indexTickets } from "../tickets/index-tickets.js";
import { type Batch, damaged, readBatches, readHeader } from "./read-export.js";
import { EXPORTED } from "./tables.js";
import { TABLES_OF_VERSION_1, upgradeFromVersion1 } from "./version-1.js";

/** The SQLSTATE classes that blame the data: a bad value, a broken constraint, a size past Postgres's limits. */
const BLAMES_THE_DATA = /^(22|23|54)/;

export interface RestoredProject extends CreatedProject {
  rows: number;
}

/** Makes a new project from an export, all or nothing. It records no event, so that the log is the same as before. */
export async function restoreProject(database: Database, file: string, newName?: string): Promise<RestoredProject> {
  const { version, project: header } = await readHeader(file);
  const { id: _, name, settings, ...rest } = header;
  const tables = version === 1 ? TABLES_OF_VERSION_1 : EXPORTED;
  // Read through once before the transaction, so that a bad file never holds a connection.
  let rows = 0;
  for await (const batch of readBatches(file, tables)) rows += batch.rows.length;

  return database.asOwner(async (db) => {
    await db.execute("set local statement_timeout = 0");
    const created = await insertProject(db, "Restoring");
    const scope = { db, projectId: created.project.id };
    const [project] = await db
      .update(projects)
      .set({ ...rest, name: newName ?? name, settings: { ...DEFAULT_SETTINGS, ...settings } })
      .where(eq(projects.id, scope.projectId))
      .returning(projectColumns)
      .catch(blameLines(1, 1));
    const tokenId = await writeTokenId(scope);
    for await (const batch of readBatches(file, tables)) {
      await insertBatch(scope, batch, tokenId).catch(blameLines(batch.firstLine, batch.rows.length));
    }
    if (version === 1) await upgradeFromVersion1(scope, file).catch(blameLines(1, rows));
    return { project: present(project), tokens: created.tokens, rows };
  });
}

/** Work sessions pass to the new write token, so that agents carry on with the session ids that they hold. */
async function writeTokenId({ db, projectId }: Scope): Promise<string> {
  const [token] = await db
    .select({ id: tokens.id })
    .from(tokens)
    .where(and(eq(tokens.projectId, projectId), eq(tokens.role, "write")));
  return present(token).id;
}

async function insertBatch(scope: Scope, { source, rows }: Batch, tokenId: string): Promise<void> {
  const { db, projectId } = scope;
  if (source.insert) return source.insert(scope, rows);
  await db.insert(source.table).values(rows.map((row) => ({ ...row, projectId, principalId: tokenId })));
  if (source.table !== tickets) return;
  const ids = rows.map(({ id }) => String(id));
  const inserted = and(eq(tickets.projectId, projectId), isAnyOf(tickets.id, ids));
  await indexTickets(scope, await db.select().from(tickets).where(inserted));
}

function blameLines(first: number, count: number): (thrown: unknown) => never {
  return (thrown) => {
    const error = withoutParameters(thrown);
    if (!(error instanceof Error && "code" in error && BLAMES_THE_DATA.test(String(error.code)))) throw thrown;
    const lines = count === 1 ? `line ${first}` : `one of the lines ${first} to ${first + count - 1}`;
    throw damaged(`The database refuses ${lines} of the export (${error.message})`, first);
  };
}
