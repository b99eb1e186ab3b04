// A token that ends with a work session. tools/session-token.ts and http/session-token.ts say what it may call.

import { and, eq, type SQL, sql } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { sha256 } from "../../base/ids.js";
import type { Queries } from "../../db/driver.js";
import { IS_LIVE, sessionTokens, TOKEN_IS_LIVE, tickets, tokens, workSessions } from "../../db/schema/index.js";
import type { Caller } from "../core/caller.js";
import type { Writer } from "../core/tenant.js";
import { newSecret } from "./tokens.js";

const PREFIX = "spy_ws_";

export const isSessionToken = (secret: string): boolean => secret.startsWith(PREFIX);

const ITS_SESSION = and(
  eq(workSessions.projectId, sessionTokens.projectId),
  eq(workSessions.id, sessionTokens.sessionId),
);

/** Of a row of `session_tokens`. One whose lease has only lapsed stays, since the holder may come back. */
export const SESSION_HAS_ENDED: SQL = sql`exists (select from work_sessions
  where ${ITS_SESSION} and work_sessions.status <> 'active')`;

/** It replaces the session's earlier one. */
export async function insertSessionToken({ db, projectId, caller }: Writer, sessionId: string): Promise<string> {
  if (caller.credential?.kind !== "token") {
    throw new Refusal("forbidden", "Only a project token can ask for a session's token. Send one as the Bearer.");
  }
  const token = newSecret().replace("spy_", PREFIX);
  const values = { hash: sha256(token), tokenId: caller.credential.id };
  await db
    .insert(sessionTokens)
    .values({ projectId, sessionId, ...values })
    .onConflictDoUpdate({ target: [sessionTokens.projectId, sessionTokens.sessionId], set: values });
  return token;
}

/** It speaks for the session's holder. The answer is never cached, so the token ends in the moment that the session does. */
export async function findSessionCaller(db: Queries, secret: string): Promise<Caller | undefined> {
  const [found] = await db
    .select({
      projectId: sessionTokens.projectId,
      tokenId: sessionTokens.tokenId,
      principal: { id: workSessions.principalId, name: tokens.name },
      session: {
        id: workSessions.id,
        agent: workSessions.agent,
        ticketId: tickets.id,
        ticketNumber: tickets.ticketNumber,
      },
    })
    .from(sessionTokens)
    .innerJoin(tokens, and(eq(tokens.projectId, sessionTokens.projectId), eq(tokens.id, sessionTokens.tokenId)))
    .innerJoin(workSessions, ITS_SESSION)
    .innerJoin(tickets, and(eq(tickets.projectId, workSessions.projectId), eq(tickets.id, workSessions.ticketId)))
    .where(and(eq(sessionTokens.hash, sha256(secret)), IS_LIVE, TOKEN_IS_LIVE));
  if (!found) return undefined;
  const { projectId, tokenId, principal, session } = found;
  const credential = { kind: "token", id: tokenId } as const;
  return { projectId, role: "write", credential, session, principal: { ...principal, kind: "machine" } };
}
