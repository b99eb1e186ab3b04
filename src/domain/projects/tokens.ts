import { randomBytes } from "node:crypto";
import { and, asc, eq } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { newId, sha256 } from "../../base/ids.js";
import type { Role } from "../../base/vocabulary.js";
import { tokens } from "../../db/schema/index.js";
import type { Scope } from "../../db/statement.js";
import { statement } from "../../db/statement.js";
import { recordEvent } from "../core/record-event.js";
import { notFound } from "../core/rows.js";
import type { Reader, Writer } from "../core/tenant.js";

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
  recordEvent(tx, "token.created", issued, `Created the ${issued.role} token ${issued.name}`, { role: issued.role });
  return issued;
}

export function listTokens(tx: Reader): Promise<TokenInfo[]> {
  return tx.db
    .select({ id: tokens.id, name: tokens.name, role: tokens.role, createdAt: tokens.createdAt })
    .from(tokens)
    .where(eq(tokens.projectId, tx.projectId))
    .orderBy(asc(tokens.createdAt), asc(tokens.id));
}

const stillThere = statement<{ id: string }>()((db, { projectId, id }) =>
  db
    .select({ id: tokens.id })
    .from(tokens)
    .where(and(eq(tokens.projectId, projectId), eq(tokens.id, id))),
);

/** For a call that lasts: its token may have been revoked since it began. */
export async function requireCredential(tx: Reader): Promise<void> {
  const { credential } = tx.caller;
  if (!credential || (await stillThere(tx, credential)).length > 0) return;
  throw new Refusal("unauthorized", "That token has been revoked. Ask a project admin for another.");
}

export async function revokeToken(tx: Writer, id: string): Promise<void> {
  const [revoked] = await tx.db
    .delete(tokens)
    .where(and(eq(tokens.projectId, tx.projectId), eq(tokens.id, id)))
    .returning({ name: tokens.name });
  if (!revoked) throw notFound("token", id, "specyard token list");
  recordEvent(tx, "token.revoked", { id }, `Revoked the token ${revoked.name}`, {});
}
