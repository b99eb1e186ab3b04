import { and, eq, lte, type SQL, sql } from "drizzle-orm";
import { present } from "../../base/errors.js";
import { sha256 } from "../../base/ids.js";
import { LIMITS } from "../../base/limits.js";
import { unique } from "../../base/lists.js";
import type { ForgeFact } from "../../db/schema/index.js";
import { forgeDeliveries, MAY_HEAR_BY_LINK, SHORT_COMMIT, tickets, workSessions } from "../../db/schema/index.js";
import type { Writer } from "../core/tenant.js";
import { shortCommit } from "../tickets/checks.js";
import { catchUp } from "./catch-up.js";
import { requireForge } from "./forges.js";

export interface Delivery {
  deliveryId?: string;
  event: string;
  /** Unset where the event means nothing to a ticket. */
  fact?: ForgeFact;
}

/** Keeps a delivery, and applies it to the tickets that it is about. Says what it did. */
export async function receive(tx: Writer, forgeId: string, { fact, ...named }: Delivery): Promise<{ outcome: string }> {
  await requireForge(tx, forgeId);
  const keep = async (values: Partial<typeof forgeDeliveries.$inferInsert> & { outcome: string }) => ({
    position: await store(tx, { forgeId, ...named, ...values }),
    outcome: values.outcome,
  });
  if (!fact) return keep({ outcome: "Ignored: this event means nothing to a ticket." });

  // By what it says, since a forge may send the same again under a new id.
  const factHash = sha256(JSON.stringify(fact));
  if ((await tx.db.$count(forgeDeliveries, and(inProject(tx), eq(forgeDeliveries.factHash, factHash)))) > 0)
    return keep({ outcome: "Ignored: it repeats an earlier delivery." });

  const { position, outcome } = await keep({
    fact,
    factHash,
    shortCommit: shortCommit(fact.commit),
    pullRequest: fact.kind === "check" ? null : fact.number,
    outcome: `Ignored so far: no ticket has submitted ${shortCommit(fact.commit)} in ${fact.repository}.`,
  });
  for (const ticketId of await candidatesFor(tx, fact)) await catchUp(tx, ticketId);
  const [applied] = await tx.db
    .select({ outcome: forgeDeliveries.outcome })
    .from(forgeDeliveries)
    .where(and(inProject(tx), eq(forgeDeliveries.position, position)));
  return applied ?? { outcome };
}

const inProject = ({ projectId }: Writer): SQL => eq(forgeDeliveries.projectId, projectId);

/** The oldest make room. Returns the new one's position. */
async function store(tx: Writer, row: Omit<typeof forgeDeliveries.$inferInsert, "projectId" | "position">) {
  const { db, projectId } = tx;
  const next = sql`(select coalesce(max(position), 0) + 1 from forge_deliveries where project_id = ${projectId})`;
  const [stored] = await db
    .insert(forgeDeliveries)
    .values({ ...row, projectId, position: next })
    .returning({ position: forgeDeliveries.position });
  const { position } = present(stored);
  await db
    .delete(forgeDeliveries)
    .where(and(inProject(tx), lte(forgeDeliveries.position, position - LIMITS.forgeDeliveries)));
  return position;
}

/** The tickets that submitted such a commit, or link a pull request of that number. `isAbout` has the last word. */
async function candidatesFor({ db, projectId }: Writer, fact: ForgeFact): Promise<string[]> {
  const byCommit = await db
    .select({ id: workSessions.ticketId })
    .from(workSessions)
    .where(
      sql`${workSessions.projectId} = ${projectId} and ${workSessions.commit} is not null
        and ${SHORT_COMMIT} = ${shortCommit(fact.commit)}`,
    )
    .limit(LIMITS.ticketsPerDelivery);
  const byLink =
    fact.kind === "check"
      ? []
      : await db
          .select({ id: tickets.id })
          .from(tickets)
          .where(
            sql`${tickets.projectId} = ${projectId} and ${MAY_HEAR_BY_LINK}
              and ${tickets.pullRequests} @> ${JSON.stringify([{ number: fact.number }])}::jsonb`,
          )
          .limit(LIMITS.ticketsPerDelivery);
  return unique([...byCommit, ...byLink].map(({ id }) => id));
}
