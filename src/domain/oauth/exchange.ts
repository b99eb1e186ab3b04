// The token endpoint: a code or a refresh token is traded, once, for an access token and the next refresh token.
import { and, eq, gt, isNull, sql } from "drizzle-orm";
import { present } from "../../base/errors.js";
import { sha256 } from "../../base/ids.js";
import type { Queries } from "../../db/driver.js";
import { connectionSecrets, connections, NOW, oauthClients, tokens } from "../../db/schema/index.js";
import { serverIn } from "../core/caller.js";
import { type Services, Tenant } from "../core/tenant.js";
import { CONNECTION_IS_LIVE, CONNECTIONS_TOKEN, SECRETS_CONNECTION } from "../projects/credentials.js";
import { newSecret } from "../projects/tokens.js";
import { isDocumentAddress, registeredClient } from "./clients.js";
import { type ConnectionRow, endConnection, isConnection } from "./connections.js";
import {
  GRANTS,
  mcpAddress,
  OAuthError,
  oauthError,
  protocolOver,
  Request,
  Response,
  readParameters,
  requireOwnResource,
  unwrapped,
} from "./protocol.js";

/** Two windows of one client may refresh at the same moment. The later is refused, but is not taken for a thief. */
const RACE_SECONDS = 30;

interface Presented {
  connection: ConnectionRow;
  secret: typeof connectionSecrets.$inferSelect;
  wasJustUsed: boolean | null;
}

/** Locks the connection, so that its exchanges and its revocation happen one after another. */
async function findSecret(db: Queries, secret: string): Promise<Presented | undefined> {
  const wasJustUsed = sql<
    boolean | null
  >`${connectionSecrets.usedAt} > ${NOW} - make_interval(secs => ${RACE_SECONDS})`;
  const [found] = await db
    .select({ connection: connections, secret: connectionSecrets, wasJustUsed })
    .from(connectionSecrets)
    .innerJoin(connections, SECRETS_CONNECTION)
    .leftJoin(tokens, CONNECTIONS_TOKEN)
    .where(and(eq(connectionSecrets.hash, sha256(secret)), gt(connectionSecrets.expiresAt, NOW), CONNECTION_IS_LIVE))
    .for("no key update", { of: connections });
  return found;
}

/** The library's view of one exchange. `onReplay` is told of a secret that someone else must have had too. */
function protocolFor(db: Queries, audience: string, onReplay: (connection: ConnectionRow) => void) {
  let presented: Presented | undefined;

  async function grantOf(kind: "code" | "refresh", secret: string) {
    presented = await findSecret(db, secret);
    if (presented?.secret.kind !== kind || presented.connection.audience !== audience) return undefined;
    const { clientId, role, redirectUri, codeChallenge } = presented.connection;
    return {
      client: { id: clientId, grants: GRANTS },
      user: {},
      scope: [role],
      redirectUri,
      codeChallenge,
      codeChallengeMethod: "S256",
      expiresAt: new Date(presented.secret.expiresAt),
      authorizationCode: secret,
      refreshToken: secret,
    };
  }

  async function useUp(): Promise<boolean> {
    const { secret, connection, wasJustUsed } = present(presented);
    const used = await db
      .update(connectionSecrets)
      .set({ usedAt: NOW })
      .where(and(eq(connectionSecrets.hash, secret.hash), isNull(connectionSecrets.usedAt)))
      .returning();
    // Unset, it was used while this call waited for the lock.
    if (used.length === 0 && (secret.kind === "code" || wasJustUsed === false)) onReplay(connection);
    return used.length > 0;
  }

  return protocolOver({
    getClient: async (id) => (isDocumentAddress(id) || (await registeredClient(db, id))) && { id, grants: GRANTS },
    getAuthorizationCode: (code) => grantOf("code", code),
    getRefreshToken: (token) => grantOf("refresh", token),
    revokeAuthorizationCode: useUp,
    revokeToken: useUp,
    generateAccessToken: async () => newSecret("accessToken"),
    generateRefreshToken: async () => newSecret("refreshToken"),
    async saveToken(token, client, user) {
      const { connection } = present(presented);
      const stored = (kind: "access" | "refresh", secret: string, until: Date) => ({
        projectId: connection.projectId,
        connectionId: connection.id,
        kind,
        hash: sha256(secret),
        expiresAt: until.toISOString(),
      });
      const refresh = stored("refresh", token.refreshToken, token.refreshTokenExpiresAt);
      await db
        .insert(connectionSecrets)
        .values([stored("access", token.accessToken, token.accessTokenExpiresAt), refresh]);
      await db.update(connections).set({ expiresAt: refresh.expiresAt }).where(isConnection(connection));
      await db.update(oauthClients).set({ usedAt: NOW }).where(eq(oauthClients.id, client.id));
      return { ...token, accessToken: token.accessToken, client, user };
    },
  });
}

function end(services: Services, { projectId, id }: ConnectionRow, reason: string): Promise<boolean> {
  return new Tenant(services, serverIn(projectId)).write((tx) => endConnection(tx, id, reason));
}

/** Returns the body of the answer, or throws an `OAuthError`. */
export async function exchange(services: Services, issuer: string, headers: object, form: string): Promise<object> {
  // The role was settled by the consent, and the answer says which it is.
  const { resource, scope: _, ...body } = readParameters(form);
  requireOwnResource(resource, issuer);
  const request = new Request({ method: "POST", query: {}, headers, body });
  const response = new Response();
  const replayed: ConnectionRow[] = [];
  const refusal = await services.database.asOwner((db) =>
    protocolFor(db, mcpAddress(issuer), (connection) => replayed.push(connection))
      .token(request, response)
      .then(
        () => undefined,
        (thrown) => {
          const error = unwrapped(thrown);
          // A refusal commits, so that a wrong verifier uses its code up.
          if (error instanceof OAuthError) return error;
          throw error;
        },
      ),
  );
  for (const connection of replayed) await end(services, connection, "its code or refresh token was used twice");
  if (refusal) throw refusal;
  return response.body;
}

/** A client signs out (RFC 7009). An unknown token is no error. */
export async function giveBack(services: Services, form: string): Promise<void> {
  const { token, client_id: clientId } = readParameters(form);
  if (token === undefined) throw oauthError("invalid_request", "Send the token to revoke as `token`.");
  const found = await services.database.asOwner((db) => findSecret(db, token));
  if (!found) return;
  if (found.connection.clientId !== clientId)
    throw oauthError("invalid_grant", "Send the client_id that this token was given to.");
  await end(services, found.connection, "it signed out");
}
