import { and, count, eq, isNotNull, sql } from "drizzle-orm";
import { unique } from "../../base/lists.js";
import { specifications, tickets } from "../../db/schema/index.js";
import type { Reader } from "../core/tenant.js";

export interface Repository {
  name: string;
  specifications: number;
  tickets: number;
  open: number;
  merging: number;
}

/** A repository is no record of its own: it exists while a specification or a ticket names it. */
export async function listRepositories({ db, projectId }: Reader): Promise<Repository[]> {
  const inStage = (stage: string) => sql`count(*) filter (where ${tickets.stage} = ${stage})`.mapWith(Number);
  const ofTickets = await db
    .select({ name: sql<string>`repository`, tickets: count(), open: inStage("open"), merging: inStage("merging") })
    .from(tickets)
    .where(and(eq(tickets.projectId, projectId), isNotNull(tickets.repository)))
    .groupBy(tickets.repository);
  const ofSpecifications = await db
    .select({ name: sql<string>`repository`, specifications: count() })
    .from(specifications)
    .where(and(eq(specifications.projectId, projectId), isNotNull(specifications.repository)))
    .groupBy(specifications.repository);
  const ticketCounts = new Map(ofTickets.map((row) => [row.name, row]));
  const specificationCounts = new Map(ofSpecifications.map((row) => [row.name, row]));
  return unique([...ticketCounts.keys(), ...specificationCounts.keys()])
    .sort()
    .map((name) => ({
      name,
      specifications: 0,
      tickets: 0,
      open: 0,
      merging: 0,
      ...ticketCounts.get(name),
      ...specificationCounts.get(name),
    }));
}
