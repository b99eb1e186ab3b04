// Each kind of credential: whose it is, and whether it still holds.
import { and, asc, eq, gt, type SQL, sql } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { lesserRole, type Role, roleAllows } from "../../base/vocabulary.js";
import type { Queries } from "../../db/driver.js";
import {
  connectionSecrets,
  connections,
  members,
  NOW,
  personSignIns,
  signIns,
  TOKEN_IS_LIVE,
  tokens,
} from "../../db/schema/index.js";
import { eqIfGiven, statement } from "../../db/statement.js";
import type { Caller, Credential, Principal } from "../core/caller.js";
import type { Reader } from "../core/tenant.js";

const ofToken = { projectId: tokens.projectId, id: tokens.id, name: tokens.name, role: tokens.role };
const ofMember = { projectId: members.projectId, id: members.id, name: members.email, role: members.role };

type Holder = { projectId: string; id: string; name: string; role: Role };

function callerOf({ projectId, id, name, role }: Holder, kind: Principal["kind"], credential: Credential): Caller {
  return { projectId, role, credential, principal: { id, name, kind } };
}

export const CONNECTIONS_TOKEN = and(eq(tokens.projectId, connections.projectId), eq(tokens.id, connections.tokenId));
export const CONNECTIONS_MEMBER = and(
  eq(members.projectId, connections.projectId),
  eq(members.id, connections.memberId),
);
/** With both joined on the left. Where a member agreed there is no token, and so no end to its life. */
export const CONNECTION_IS_LIVE = and(gt(connections.expiresAt, NOW), TOKEN_IS_LIVE);
export const SECRETS_CONNECTION = and(
  eq(connections.projectId, connectionSecrets.projectId),
  eq(connections.id, connectionSecrets.connectionId),
);
export const HOLDERS_NAME = sql<string>`coalesce(${members.email}, ${tokens.name})`;

const liveTokens = (db: Queries, where?: SQL) => db.select(ofToken).from(tokens).where(and(where, TOKEN_IS_LIVE));

const liveTokenSignIns = (db: Queries, where?: SQL) =>
  db
    .select(ofToken)
    .from(signIns)
    .innerJoin(tokens, and(eq(tokens.projectId, signIns.projectId), eq(tokens.id, signIns.tokenId)))
    .where(and(where, gt(signIns.expiresAt, NOW), TOKEN_IS_LIVE));

const livePersonSignIns = (db: Queries, where?: SQL) =>
  db
    .select(ofMember)
    .from(personSignIns)
    .innerJoin(members, and(eq(members.subject, personSignIns.subject), eq(members.issuer, personSignIns.issuer)))
    .where(and(where, gt(personSignIns.expiresAt, NOW)))
    .orderBy(asc(members.createdAt))
    .limit(1);

const liveConnections = (db: Queries, where?: SQL) =>
  db
    .select({
      projectId: connections.projectId,
      id: sql<string>`coalesce(${members.id}, ${tokens.id})`,
      name: HOLDERS_NAME,
      role: sql<Role>`coalesce(${members.role}, ${tokens.role})`,
      connection: connections,
    })
    .from(connections)
    .leftJoin(tokens, CONNECTIONS_TOKEN)
    .leftJoin(members, CONNECTIONS_MEMBER)
    .where(and(where, CONNECTION_IS_LIVE));

/** By the hash of a secret. Only a person's sign-in reaches several projects; unless one is named, it is their first. */
export const FIND_CALLER = {
  async token(db, hash) {
    const [token] = await liveTokens(db, eq(tokens.hash, hash));
    return token && callerOf(token, "machine", { kind: "token", id: token.id });
  },
  async tokenSignIn(db, hash, projectId) {
    const [token] = await liveTokenSignIns(db, and(eq(signIns.hash, hash), eqIfGiven(signIns.projectId, projectId)));
    return token && callerOf(token, "machine", { kind: "sign-in", id: hash });
  },
  async personSignIn(db, hash, projectId) {
    const [member] = await livePersonSignIns(
      db,
      and(eq(personSignIns.hash, hash), eqIfGiven(members.projectId, projectId)),
    );
    return member && callerOf(member, "person", { kind: "sign-in", id: hash });
  },
  async accessToken(db, hash) {
    const { kind, expiresAt, projectId, connectionId } = connectionSecrets;
    const itsConnection = db
      .select({ projectId, connectionId })
      .from(connectionSecrets)
      .where(and(eq(connectionSecrets.hash, hash), eq(kind, "access"), gt(expiresAt, NOW)));
    const [holder] = await liveConnections(db, sql`(${connections.projectId}, ${connections.id}) in ${itsConnection}`);
    if (!holder) return undefined;
    const { id, role, memberId, clientName, audience } = holder.connection;
    const credential = { kind: "client", id, clientName, audience } as const;
    return callerOf({ ...holder, role: lesserRole(holder.role, role) }, memberId ? "person" : "machine", credential);
  },
} satisfies Record<string, (db: Queries, hash: string, projectId?: string) => Promise<Caller | undefined>>;

export type SecretKind = keyof typeof FIND_CALLER;

const byId = statement<{ id: string }>();

const HOLDER_NOW = {
  token: byId((db, { projectId, id }) => liveTokens(db, and(eq(tokens.projectId, projectId), eq(tokens.id, id)))),
  tokenSignIn: byId((db, { id }) => liveTokenSignIns(db, eq(signIns.hash, id))),
  personSignIn: byId((db, { projectId, id }) =>
    livePersonSignIns(db, and(eq(members.projectId, projectId), eq(personSignIns.hash, id))),
  ),
  client: byId((db, { projectId, id }) =>
    liveConnections(db, and(eq(connections.projectId, projectId), eq(connections.id, id))),
  ),
};

/** For a call that lasts: since it began, its credential may have ended or lost its role. */
export async function requireCredential(tx: Reader): Promise<void> {
  const { credential, principal, role } = tx.caller;
  if (!credential) return;
  const signIn = principal.kind === "person" ? "personSignIn" : "tokenSignIn";
  const [holder] = await HOLDER_NOW[credential.kind === "sign-in" ? signIn : credential.kind](tx, {
    id: credential.id,
  });
  if (holder && roleAllows(holder.role, role)) return;
  throw new Refusal("unauthorized", "This access has been revoked or changed. Connect again, or ask a project admin.");
}
