import { sql } from "drizzle-orm";
import { events } from "../../db/schema/index.js";
import { statement } from "../../db/statement.js";
import type { Writer } from "../core/tenant.js";

/** What an event is about. A ticket, an epic or a blueprint can be passed as it is. */
export interface Subject {
  id?: string;
  specificationId?: string;
  epicId?: string;
}

type Values = Record<"type" | "actor" | "summary", string> &
  Record<"entityId" | "specificationId" | "epicId", string | null>;

const append = statement<Values>()((db, { projectId, type, actor, summary, entityId, specificationId, epicId }) =>
  db.insert(events).values({
    projectId,
    id: sql`coalesce((select id from events where project_id = ${projectId} order by id desc limit 1), 0) + 1`,
    type,
    actor,
    summary,
    entityId,
    specificationId,
    epicId,
  }),
);

/** Every change calls this, in the transaction that makes it. */
export async function recordEvent(
  tx: Writer,
  type: `${string}.${string}`,
  { id, specificationId, epicId }: Subject,
  summary: string,
): Promise<void> {
  tx.changed = true;
  await append(tx, {
    type,
    actor: tx.caller.name,
    summary,
    entityId: id ?? null,
    specificationId: specificationId ?? (id?.startsWith("spec_") ? id : null),
    epicId: epicId ?? (id?.startsWith("epic_") ? id : null),
  });
}
