import { randomBytes } from "node:crypto";
import { and, asc, desc, eq } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { newId } from "../../base/ids.js";
import { LIMITS } from "../../base/limits.js";
import type { ForgeProvider } from "../../base/vocabulary.js";
import type { Database } from "../../db/database.js";
import { forgeDeliveries, forges } from "../../db/schema/index.js";
import type { Caller } from "../core/caller.js";
import { recordEvent } from "../core/record-event.js";
import { notFound, withoutNulls } from "../core/rows.js";
import type { Reader, Writer } from "../core/tenant.js";

export type Forge = typeof forges.$inferSelect;
export type ForgeInfo = Pick<Forge, "id" | "provider" | "createdAt">;

const NAMES: Record<ForgeProvider, string> = { github: "GitHub", gitlab: "GitLab", gitea: "Gitea" };

/** Like a pipeline, a forge states facts and approves nothing. */
export function asForge({ projectId, id, provider }: Pick<Forge, "projectId" | "id" | "provider">): Caller {
  return { projectId, principal: { id, kind: "machine", name: NAMES[provider] }, role: "ci" };
}

export async function createForge(tx: Writer, provider: ForgeProvider): Promise<{ id: string; secret: string }> {
  const { db, projectId } = tx;
  if ((await db.$count(forges, eq(forges.projectId, projectId))) >= LIMITS.forges) {
    throw new Refusal(
      "limit_exceeded",
      `A project may have ${LIMITS.forges} forges. Delete one first, or use one for several repositories.`,
    );
  }
  // In the form that GitLab wants of a signing token. The others take any text.
  const id = newId("forge");
  const secret = `whsec_${randomBytes(32).toString("base64")}`;
  await db.insert(forges).values({ projectId, id, provider, secret });
  recordEvent(tx, "forge.created", { id }, `Made an address for deliveries from ${NAMES[provider]}`, { provider });
  return { id, secret };
}

export function listForges({ db, projectId }: Reader): Promise<ForgeInfo[]> {
  return db
    .select({ id: forges.id, provider: forges.provider, createdAt: forges.createdAt })
    .from(forges)
    .where(eq(forges.projectId, projectId))
    .orderBy(asc(forges.createdAt), asc(forges.id))
    .execute();
}

export async function requireForge(tx: Reader, id: string): Promise<ForgeInfo> {
  const forge = (await listForges(tx)).find((each) => each.id === id);
  if (!forge) throw notFound("forge", id, "GET /api/v1/forges");
  return forge;
}

export async function deleteForge(tx: Writer, id: string): Promise<void> {
  const { provider } = await requireForge(tx, id);
  await tx.db.delete(forges).where(and(eq(forges.projectId, tx.projectId), eq(forges.id, id)));
  recordEvent(tx, "forge.deleted", { id }, `Deleted an address for deliveries from ${NAMES[provider]}`, { provider });
}

/** In whichever project. */
export async function findForge(database: Database, id: string): Promise<Forge | undefined> {
  const [forge] = await database.asOwner((db) => db.select().from(forges).where(eq(forges.id, id)));
  return forge;
}

/** Newest first. */
export async function listDeliveries(tx: Reader, forgeId: string, limit: number) {
  await requireForge(tx, forgeId);
  const { deliveryId, event, outcome, ticketIds, createdAt } = forgeDeliveries;
  const rows = await tx.db
    .select({ deliveryId, event, outcome, ticketIds, createdAt })
    .from(forgeDeliveries)
    .where(and(eq(forgeDeliveries.projectId, tx.projectId), eq(forgeDeliveries.forgeId, forgeId)))
    .orderBy(desc(forgeDeliveries.position))
    .limit(limit);
  return rows.map((row) => withoutNulls(row));
}
