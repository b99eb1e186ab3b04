import { and, eq, type SQL, sql } from "drizzle-orm";
import { idempotencyKeys, NOW } from "../db/schema/index.js";
import { statement } from "../db/statement.js";
import { Refusal } from "../errors.js";
import { sha256 } from "./ids.js";
import type { Caller, Writer } from "./tenant.js";

export interface Idempotency {
  key: string;
  argumentsHash: string;
}

export const KEY_HAS_EXPIRED: SQL = sql`${idempotencyKeys.createdAt} < ${NOW} - interval '24 hours'`;

export function idempotencyOf(caller: Caller, tool: string, key: string, args: unknown): Idempotency {
  return { key: sha256(JSON.stringify([caller.tokenId, tool, key])), argumentsHash: sha256(JSON.stringify(args)) };
}

const recall = statement<{ key: string }>()((db, { projectId, key }) =>
  db
    .select({ argumentsHash: idempotencyKeys.argumentsHash, result: idempotencyKeys.result })
    .from(idempotencyKeys)
    .where(and(eq(idempotencyKeys.projectId, projectId), eq(idempotencyKeys.key, key), sql`not ${KEY_HAS_EXPIRED}`)),
);

const remember = statement<Idempotency & { result: string }>()((db, { projectId, key, argumentsHash, result }) =>
  db
    .insert(idempotencyKeys)
    .values({ projectId, key, argumentsHash, result })
    .onConflictDoUpdate({
      target: [idempotencyKeys.projectId, idempotencyKeys.key],
      set: { argumentsHash, result, createdAt: NOW },
    }),
);

/** Runs `work` unless this key already did. A repeat that arrives at the same moment waits at the project's lock. */
export async function once<T>(tx: Writer, idempotency: Idempotency, work: (tx: Writer) => Promise<T>): Promise<T> {
  const [earlier] = await recall(tx, idempotency);
  if (earlier?.argumentsHash === idempotency.argumentsHash) return earlier.result as T;
  if (earlier) {
    throw new Refusal(
      "conflict",
      "This idempotencyKey was used with other arguments. Repeat the first call exactly, or choose a new key.",
    );
  }
  const result = await work(tx);
  if (tx.changed) await remember(tx, { ...idempotency, result: JSON.stringify(result) });
  return result;
}
