import { and, asc, eq, type SQL, sql } from "drizzle-orm";
import { newId, sha256 } from "../../base/ids.js";
import type { ClientRole } from "../../base/vocabulary.js";
import { connectionSecrets, connections, fromNow, members, tokens } from "../../db/schema/index.js";
import { recordEvent } from "../core/record-event.js";
import { notFound, withoutNulls } from "../core/rows.js";
import type { Reader, Writer } from "../core/tenant.js";
import { CONNECTION_IS_LIVE, CONNECTIONS_MEMBER, CONNECTIONS_TOKEN, HOLDERS_NAME } from "../projects/credentials.js";
import { destinationOf } from "./redirects.js";

const CODE_SECONDS = 300;

export type ConnectionRow = typeof connections.$inferSelect;
export type Agreed = Pick<
  ConnectionRow,
  "clientId" | "clientName" | "redirectUri" | "codeChallenge" | "audience" | "role"
>;

export interface ConnectionInfo {
  id: string;
  clientName: string;
  returnsTo: string;
  /** The member or the token that agreed to it. */
  actsFor: string;
  role: ClientRole;
  lastUsedAt?: string;
  createdAt: string;
}

export function isConnection({ projectId, id }: Pick<ConnectionRow, "projectId" | "id">): SQL | undefined {
  return and(eq(connections.projectId, projectId), eq(connections.id, id));
}

export async function connectClient(tx: Writer, agreed: Agreed, code: string): Promise<void> {
  const { db, projectId, caller } = tx;
  const id = newId("con");
  const expiresAt = fromNow(CODE_SECONDS);
  const holder =
    caller.principal.kind === "person" ? { memberId: caller.principal.id } : { tokenId: caller.principal.id };
  await db.insert(connections).values({ ...agreed, ...holder, projectId, id, expiresAt });
  await db
    .insert(connectionSecrets)
    .values({ hash: sha256(code), projectId, connectionId: id, kind: "code", expiresAt });
  recordEvent(tx, "client.connected", { id }, `Connected ${agreed.clientName}, for ${caller.principal.name}`, {
    role: agreed.role,
  });
}

/** An admin manages all of them, and anyone else their own. */
function isManagedBy({ projectId, caller }: Reader): SQL | undefined {
  const isOwn = sql`${caller.principal.id} in (${connections.memberId}, ${connections.tokenId})`;
  return and(eq(connections.projectId, projectId), caller.role === "admin" ? undefined : isOwn);
}

export async function listConnections(tx: Reader): Promise<ConnectionInfo[]> {
  const { id, clientName, redirectUri, role, lastUsedAt, createdAt } = connections;
  const rows = await tx.db
    .select({ id, clientName, redirectUri, actsFor: HOLDERS_NAME, role, lastUsedAt, createdAt })
    .from(connections)
    .leftJoin(tokens, CONNECTIONS_TOKEN)
    .leftJoin(members, CONNECTIONS_MEMBER)
    .where(and(isManagedBy(tx), CONNECTION_IS_LIVE))
    .orderBy(asc(createdAt), asc(id));
  return rows.map(({ redirectUri: uri, ...row }) => withoutNulls({ ...row, returnsTo: destinationOf(uri).returnsTo }));
}

/** Returns whether there was one. */
export async function endConnection(tx: Writer, id: string, reason?: string): Promise<boolean> {
  const [ended] = await tx.db
    .delete(connections)
    .where(and(isManagedBy(tx), eq(connections.id, id)))
    .returning();
  if (ended) recordEvent(tx, "client.revoked", { id }, `Revoked ${ended.clientName}${reason ? `: ${reason}` : ""}`, {});
  return ended !== undefined;
}

export async function revokeConnection(tx: Writer, id: string): Promise<void> {
  if (!(await endConnection(tx, id))) throw notFound("connected client", id, "GET /api/v1/connections");
}
