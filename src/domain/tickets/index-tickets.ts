import { and, eq, inArray, sql } from "drizzle-orm";
import { giveWay, mapInSteps } from "../../base/give-way.js";
import { ticketPaths } from "../../db/schema/index.js";
import { inBatches, type Scope, statement, textArray } from "../../db/statement.js";
import { plannedPathsOf } from "./parts.js";
import { termsOf } from "./search-terms.js";
import type { TicketRow } from "./ticket.js";
import { labelOf } from "./ticket.js";

const INDEXED_CHARACTERS = 200_000;
const LONG_TEXT = 500;
const PATHS_AT_ONCE = 10_000;

type Indexed = Pick<
  TicketRow,
  "id" | "ticketNumber" | "title" | "description" | "tags" | "acceptanceCriteria" | "steps" | "contracts"
>;
type Origin = (typeof ticketPaths.$inferSelect)["origin"];

const insertPaths = statement<{ ticketIds: string[]; origin: Origin; paths: string[] }>()((db, value) =>
  db
    .insert(ticketPaths)
    .select(
      sql`select ${value.projectId}, unnest(${value.ticketIds}::text[]), ${value.origin}, unnest(${value.paths}::text[])`,
    )
    .onConflictDoNothing(),
);

export async function indexPaths(tx: Scope, origin: Origin, owners: { id: string; paths: string[] }[]): Promise<void> {
  const paths = owners.flatMap((owner) => owner.paths);
  const ticketIds = owners.flatMap((owner) => owner.paths.map(() => owner.id));
  for (let from = 0; from < paths.length; from += PATHS_AT_ONCE) {
    const part = (list: string[]): string[] => list.slice(from, from + PATHS_AT_ONCE);
    await insertPaths(tx, { ticketIds: part(ticketIds), origin, paths: part(paths) });
  }
}

function bodyOf({ description, tags, acceptanceCriteria, steps }: Indexed): string {
  const stepTexts = steps.flatMap(({ title, detail, files }) => [title, detail, ...files.map(({ path }) => path)]);
  return [description, ...tags, ...acceptanceCriteria.map((criterion) => criterion.description), ...stepTexts].join(
    "\n",
  );
}

/** Writes what follows from a ticket's plan: its search terms and its paths. */
export async function indexTickets(tx: Scope, tickets: readonly Indexed[]): Promise<void> {
  for (const batch of inBatches(tickets, 50)) {
    const ids = batch.map(({ id }) => id);
    const titles = batch.map((each) => termsOf(labelOf(each)));
    const bodies: string[] = [];
    for (const body of batch.map(bodyOf)) {
      // A plan can hold megabytes of text, and other projects' calls must run meanwhile.
      if (body.length > LONG_TEXT) await giveWay();
      bodies.push(termsOf(body.slice(0, INDEXED_CHARACTERS)));
    }
    await tx.db.execute(sql`
      insert into ticket_texts (project_id, ticket_id, terms)
      select ${tx.projectId}, id, setweight(to_tsvector('english', title), 'A') || to_tsvector('english', body)
        || array_to_tsvector(${textArray([tx.projectId])})
      from unnest(${textArray(ids)}, ${textArray(titles)}, ${textArray(bodies)}) as given(id, title, body)
      on conflict (ticket_id, project_id) do update set terms = excluded.terms`);
  }
  const planned = await mapInSteps(tickets, (ticket) => ({ id: ticket.id, paths: plannedPathsOf(ticket) }));
  const contracts = tickets.map(({ id, contracts }) => ({ id, paths: contracts.map(({ path }) => path) }));
  await indexPaths(tx, "planned", planned);
  await indexPaths(tx, "contract", contracts);
}

export async function reindexTicket(tx: Scope, ticket: Indexed): Promise<void> {
  await tx.db
    .delete(ticketPaths)
    .where(
      and(
        eq(ticketPaths.projectId, tx.projectId),
        eq(ticketPaths.ticketId, ticket.id),
        inArray(ticketPaths.origin, ["planned", "contract"]),
      ),
    );
  await indexTickets(tx, [ticket]);
}
