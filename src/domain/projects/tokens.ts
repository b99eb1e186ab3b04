import { randomBytes } from "node:crypto";
import { and, asc, eq } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { newId, sha256 } from "../../base/ids.js";
import type { Role } from "../../base/vocabulary.js";
import { tokens } from "../../db/schema/index.js";
import type { Scope } from "../../db/statement.js";
import { recordEvent } from "../core/record-event.js";
import { notFound, withoutNulls } from "../core/rows.js";
import type { Reader, Writer } from "../core/tenant.js";
import { type Warned, warnOfNoAdmin } from "./last-admin.js";

export interface NewToken {
  name: string;
  role: Role;
  expiresAt?: string;
}

export interface IssuedToken extends NewToken {
  id: string;
  /** Shown this once. */
  token: string;
}

export interface TokenInfo extends NewToken {
  id: string;
  /** To the minute. */
  lastUsedAt?: string;
  createdAt: string;
}

/** A secret says by its start where to look it up. */
export const SECRET_PREFIXES = { token: "spy_", personSignIn: "spp_", accessToken: "spa_", refreshToken: "spr_" };

/** 192 random bits, which is why a plain hash is enough to store one. */
export function newSecret(kind: keyof typeof SECRET_PREFIXES = "token"): string {
  return SECRET_PREFIXES[kind] + randomBytes(24).toString("hex");
}

export async function insertToken({ db, projectId }: Scope, { name, role, expiresAt }: NewToken): Promise<IssuedToken> {
  const id = newId("tok");
  const token = newSecret();
  await db.insert(tokens).values({ projectId, id, name, role, expiresAt, hash: sha256(token) });
  return { id, name, role, expiresAt, token };
}

export async function issueToken(tx: Writer, request: NewToken): Promise<IssuedToken> {
  if (request.expiresAt !== undefined && Date.parse(request.expiresAt) <= Date.now()) {
    throw new Refusal("invalid_arguments", "That expiry has passed. Give a later one, or none.");
  }
  const issued = await insertToken(tx, request);
  recordEvent(tx, "token.created", issued, `Created the ${issued.role} token ${issued.name}`, { role: issued.role });
  return issued;
}

export async function listTokens(tx: Reader): Promise<TokenInfo[]> {
  const { id, name, role, expiresAt, lastUsedAt, createdAt } = tokens;
  const rows = await tx.db
    .select({ id, name, role, expiresAt, lastUsedAt, createdAt })
    .from(tokens)
    .where(eq(tokens.projectId, tx.projectId))
    .orderBy(asc(createdAt), asc(id));
  return rows.map(withoutNulls);
}

export async function revokeToken(tx: Writer, id: string): Promise<Warned> {
  const [revoked] = await tx.db
    .delete(tokens)
    .where(and(eq(tokens.projectId, tx.projectId), eq(tokens.id, id)))
    .returning({ name: tokens.name, role: tokens.role });
  if (!revoked) throw notFound("token", id, "specyard token list");
  recordEvent(tx, "token.revoked", { id }, `Revoked the token ${revoked.name}`, {});
  return warnOfNoAdmin(tx, "token", revoked.role);
}
