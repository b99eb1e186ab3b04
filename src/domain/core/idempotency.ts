import { and, eq, type SQL, sql } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { sha256 } from "../../base/ids.js";
import { idempotencyKeys, NOW } from "../../db/schema/index.js";
import { type Scope, statement } from "../../db/statement.js";
import type { Caller } from "./caller.js";

export interface Idempotency {
  key: string;
  argumentsHash: string;
}

export const KEY_HAS_EXPIRED: SQL = sql`${idempotencyKeys.createdAt} < ${NOW} - interval '24 hours'`;

export function idempotencyOf(caller: Caller, tool: string, { key, argumentsHash }: Idempotency): Idempotency {
  // Sessions' tokens share their holder's id, and must not be given its answers or each other's.
  return { key: sha256(JSON.stringify([caller.session?.id ?? caller.principal.id, tool, key])), argumentsHash };
}

const byKey = statement<{ key: string }>()((db, { projectId, key }) =>
  db
    .select({ argumentsHash: idempotencyKeys.argumentsHash, result: idempotencyKeys.result })
    .from(idempotencyKeys)
    .where(and(eq(idempotencyKeys.projectId, projectId), eq(idempotencyKeys.key, key), sql`not ${KEY_HAS_EXPIRED}`)),
);

const upsert = statement<Idempotency & { result: string }>()((db, { projectId, key, argumentsHash, result }) =>
  db
    .insert(idempotencyKeys)
    .values({ projectId, key, argumentsHash, result })
    .onConflictDoUpdate({
      target: [idempotencyKeys.projectId, idempotencyKeys.key],
      set: { argumentsHash, result, createdAt: NOW },
    }),
);

/** What this key did before. A repeat that arrives at the same moment waits at the project's lock, and then finds it. */
export async function recall(scope: Scope, idempotency: Idempotency): Promise<{ result: unknown } | undefined> {
  const [earlier] = await byKey(scope, idempotency);
  if (!earlier || earlier.argumentsHash === idempotency.argumentsHash) return earlier;
  throw new Refusal(
    "conflict",
    "This idempotencyKey was used with other arguments. Repeat the first call exactly, or choose a new key.",
  );
}

export function remember(scope: Scope, idempotency: Idempotency, result: unknown): Promise<unknown> {
  return upsert(scope, { ...idempotency, result: JSON.stringify(result) });
}
