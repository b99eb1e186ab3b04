import { and, eq } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import { sha256 } from "../../base/ids.js";
import type { Database } from "../../db/database.js";
import { connections, NOW, tokens } from "../../db/schema/index.js";
import type { Caller } from "../core/caller.js";
import { FIND_CALLER, type SecretKind } from "./credentials.js";
import { findSessionCaller, isSessionToken } from "./session-tokens.js";

/** A revoked token must stop on every replica within a second, and the lookup takes part of that. */
const TRUSTED_FOR_MS = 500;
const NOTE_USE_EVERY_MS = 60_000;

/** Finds whose a token or a board cookie is. */
export class Authenticator {
  private readonly known = new LRUCache<string, Caller, () => Promise<Caller | undefined>>({
    max: 10_000,
    ttl: TRUSTED_FOR_MS,
    // A lookup in flight must still answer its callers when the cache is cleared.
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context: lookUp }) => lookUp(),
  });
  private readonly noted = new LRUCache<string, true>({ max: 10_000, ttl: NOTE_USE_EVERY_MS });

  constructor(private readonly database: Database) {}

  identify(kind: SecretKind, secret: string, projectId?: string): Promise<Caller | undefined> {
    if (kind === "token" && isSessionToken(secret)) return this.database.asOwner((db) => findSessionCaller(db, secret));
    const hash = sha256(secret);
    const lookUp = async (): Promise<Caller | undefined> => {
      const caller = await this.database.asOwner((db) => FIND_CALLER[kind](db, hash, projectId));
      // A database that takes no writes must still let its readers in.
      if (caller) await Promise.allSettled([this.noteUse(caller)]);
      return caller;
    };
    return this.known.fetch(`${kind}:${hash}:${projectId ?? ""}`, { context: lookUp });
  }

  /** After a revocation, so that it holds at once on this replica. */
  forget(): void {
    this.known.clear();
  }

  private async noteUse({ projectId, principal, credential }: Caller): Promise<void> {
    const [table, id] = credential?.kind === "client" ? [connections, credential.id] : [tokens, principal.id];
    if ((table === tokens && principal.kind === "person") || this.noted.has(id)) return;
    this.noted.set(id, true);
    await this.database.asOwner(async (db) => {
      // A project that is being deleted holds its rows for long, and every project's lookups share this connection.
      await db.execute("set local lock_timeout = '100ms'");
      await db
        .update(table)
        .set({ lastUsedAt: NOW })
        .where(and(eq(table.projectId, projectId), eq(table.id, id)));
    });
  }
}
