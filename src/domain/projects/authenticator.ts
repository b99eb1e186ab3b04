import { and, eq, gt, sql } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import { present } from "../../base/errors.js";
import { sha256 } from "../../base/ids.js";
import type { Database } from "../../db/database.js";
import type { Queries } from "../../db/driver.js";
import { NOW, signIns, tokens } from "../../db/schema/index.js";
import type { Caller } from "../core/caller.js";
import { findSessionCaller, isSessionToken } from "./session-tokens.js";
import { newSecret } from "./tokens.js";

export const SIGN_IN_SECONDS = 30 * 24 * 3600;

/** A revoked token must stop on every replica within a second, and the lookup takes part of that. */
const TRUSTED_FOR_MS = 500;

const callerColumns = { projectId: tokens.projectId, id: tokens.id, name: tokens.name, role: tokens.role };

const LOOKUPS = {
  token: (db: Queries, hash: string) => db.select(callerColumns).from(tokens).where(eq(tokens.hash, hash)),
  cookie: (db: Queries, hash: string) =>
    db
      .select(callerColumns)
      .from(signIns)
      .innerJoin(tokens, and(eq(tokens.projectId, signIns.projectId), eq(tokens.id, signIns.tokenId)))
      .where(and(eq(signIns.hash, hash), gt(signIns.expiresAt, NOW))),
};

/** Finds whose a token or a board cookie is. */
export class Authenticator {
  private readonly known = new LRUCache<string, Caller, () => Promise<Caller | undefined>>({
    max: 10_000,
    ttl: TRUSTED_FOR_MS,
    // A lookup in flight must still answer its callers when the cache is cleared.
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context: lookUp }) => lookUp(),
  });

  constructor(private readonly database: Database) {}

  identify(kind: keyof typeof LOOKUPS, secret: string): Promise<Caller | undefined> {
    if (kind === "token" && isSessionToken(secret)) return this.database.asOwner((db) => findSessionCaller(db, secret));
    const hash = sha256(secret);
    const lookUp = async (): Promise<Caller | undefined> => {
      const [token] = await this.database.asOwner((db) => LOOKUPS[kind](db, hash));
      if (!token) return undefined;
      const { projectId, id, name, role } = token;
      const credential = { id, kind: kind === "cookie" ? "sign-in" : "token" } as const;
      return { projectId, role, credential, principal: { id, name, kind: "machine" } };
    };
    return this.known.fetch(`${kind}:${hash}`, { context: lookUp });
  }

  /** After a revocation, so that it holds at once on this replica. */
  forget(): void {
    this.known.clear();
  }

  /** Returns a cookie's value, so that the browser never keeps the token itself. */
  async signIn({ projectId, credential }: Caller): Promise<string> {
    const tokenId = present(credential).id;
    const secret = newSecret();
    const expiresAt = sql`${NOW} + make_interval(secs => ${SIGN_IN_SECONDS})`;
    await this.database.asOwner((db) =>
      db.insert(signIns).values({ hash: sha256(secret), projectId, tokenId, expiresAt }),
    );
    return secret;
  }

  async signOut(secret: string): Promise<void> {
    await this.database.asOwner((db) => db.delete(signIns).where(eq(signIns.hash, sha256(secret))));
    this.forget();
  }
}
