import { randomBytes } from "node:crypto";
import { and, asc, eq } from "drizzle-orm";
import { newId, sha256 } from "../../base/ids.js";
import type { Role } from "../../base/vocabulary.js";
import { tokens } from "../../db/schema/index.js";
import type { Scope } from "../../db/statement.js";
import { notFound } from "../core/rows.js";
import type { Reader, Writer } from "../core/tenant.js";
import { recordEvent } from "../events/record-event.js";

export interface NewToken {
  name: string;
  role: Role;
}

export interface IssuedToken extends NewToken {
  id: string;
  /** Shown this once. */
  token: string;
}

export type TokenInfo = Pick<typeof tokens.$inferSelect, "id" | "name" | "role" | "createdAt">;

/** 192 random bits, which is why a plain hash is enough to store one. */
export function newSecret(): string {
  return `spy_${randomBytes(24).toString("hex")}`;
}

export async function insertToken({ db, projectId }: Scope, { name, role }: NewToken): Promise<IssuedToken> {
  const [id, token] = [newId("tok"), newSecret()];
  await db.insert(tokens).values({ projectId, id, name, role, hash: sha256(token) });
  return { id, name, role, token };
}

export async function issueToken(tx: Writer, request: NewToken): Promise<IssuedToken> {
  const issued = await insertToken(tx, request);
  await recordEvent(tx, "token.created", issued, `Created the ${issued.role} token ${issued.name}`);
  return issued;
}

export function listTokens(tx: Reader): Promise<TokenInfo[]> {
  return tx.db
    .select({ id: tokens.id, name: tokens.name, role: tokens.role, createdAt: tokens.createdAt })
    .from(tokens)
    .where(eq(tokens.projectId, tx.projectId))
    .orderBy(asc(tokens.createdAt), asc(tokens.id));
}

export async function revokeToken(tx: Writer, id: string): Promise<void> {
  const [revoked] = await tx.db
    .delete(tokens)
    .where(and(eq(tokens.projectId, tx.projectId), eq(tokens.id, id)))
    .returning({ name: tokens.name });
  if (!revoked) throw notFound("token", id, "specyard token list");
  await recordEvent(tx, "token.revoked", { id }, `Revoked the token ${revoked.name}`);
}
