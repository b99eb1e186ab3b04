// Who asks. A client either registers here (RFC 7591), or its id is the address of a document that describes it. All
// are public clients: none has a secret, and nothing that one says of itself is verified.
import { desc, eq, inArray, isNull, sql } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { present, Refusal } from "../../base/errors.js";
import { newId } from "../../base/ids.js";
import { callOut, OutboundFailure } from "../../base/outbound.js";
import { shortened } from "../../base/text.js";
import type { Database } from "../../db/database.js";
import type { Queries } from "../../db/driver.js";
import { NOW, oauthClients } from "../../db/schema/index.js";
import { isAllowedRedirect, REDIRECT_RULE } from "./redirects.js";

export const METADATA_BYTES = 16 * 1024;
const MOST_UNUSED = 5000;
const DOCUMENT_KEPT_MS = 5 * 60_000;

export const CLIENT_IS_FORGOTTEN = sql`coalesce(${oauthClients.usedAt} + interval '365 days', ${oauthClients.createdAt} + interval '1 day') < ${NOW}`;

export interface OAuthClient {
  id: string;
  name: string;
  redirectUris: string[];
}

/** One short line, without the characters that hide or reorder text. */
function plainName(name: string | null | undefined): string {
  return shortened((name ?? "").replace(/[\p{C}\s]+/gu, " ").trim(), 60) || "Unnamed client";
}

export const clientMetadata = z.object({
  client_name: z.string().nullish().transform(plainName),
  redirect_uris: z.array(z.string().max(500).refine(isAllowedRedirect, REDIRECT_RULE)).min(1).max(10),
});

const clientDocument = clientMetadata.extend({
  client_id: z.string(),
  token_endpoint_auth_method: z.literal("none").optional(),
});

export function isDocumentAddress(clientId: string): boolean {
  const url = URL.parse(clientId);
  // Equal to its own normal form, so it has no dot segments, password or fragment.
  return (
    url?.protocol === "https:" &&
    url.pathname !== "/" &&
    clientId.length <= 500 &&
    clientId === url.origin + url.pathname + url.search
  );
}

export async function registerClient(
  database: Database,
  metadata: z.output<typeof clientMetadata>,
): Promise<OAuthClient> {
  const client = { id: newId("cli"), name: metadata.client_name, redirectUris: metadata.redirect_uris };
  await database.asOwner(async (db) => {
    await db.insert(oauthClients).values(client);
    // Anyone may register, so the oldest of those that nobody agreed to make room.
    const { id, usedAt, createdAt } = oauthClients;
    const surplus = db
      .select({ id })
      .from(oauthClients)
      .where(isNull(usedAt))
      .orderBy(desc(createdAt))
      .offset(MOST_UNUSED);
    await db.delete(oauthClients).where(inArray(id, surplus));
  });
  return client;
}

export async function registeredClient(db: Queries, id: string): Promise<OAuthClient | undefined> {
  return (await db.select().from(oauthClients).where(eq(oauthClients.id, id)))[0];
}

export class Clients {
  private readonly documents = new LRUCache<string, OAuthClient>({
    max: 500,
    ttl: DOCUMENT_KEPT_MS,
    ignoreFetchAbort: true,
    fetchMethod: (id) => this.readDocument(id),
  });

  constructor(
    private readonly database: Database,
    private readonly allowedHosts: readonly string[],
  ) {}

  async find(id: string): Promise<OAuthClient> {
    if (isDocumentAddress(id)) return present(await this.documents.fetch(id));
    const client = await this.database.asOwner((db) => registeredClient(db, id));
    if (client) return client;
    throw new Refusal(
      "invalid_arguments",
      "This client is not registered here. Clear its sign-in for this server, and connect again.",
    );
  }

  private async readDocument(id: string): Promise<OAuthClient> {
    const url = new URL(id);
    const unusable = (why: string): Refusal =>
      new Refusal("invalid_arguments", `This client's description at ${url.host} cannot be used. ${why}`);
    try {
      const request = {
        allowedHosts: this.allowedHosts,
        headers: { accept: "application/json" },
        readBytes: METADATA_BYTES,
      };
      const { status, body } = await callOut(url, request);
      if (status !== 200) throw unusable(`It answered ${status}.`);
      const { data, error } = clientDocument.safeParse(JSON.parse(new TextDecoder().decode(body)));
      if (error) throw unusable(firstProblem(error));
      if (data.client_id !== id) throw unusable("Its client_id is not its own address.");
      return { id, name: data.client_name, redirectUris: data.redirect_uris };
    } catch (error) {
      if (error instanceof SyntaxError) throw unusable("It is not JSON.");
      throw error instanceof OutboundFailure ? unusable(error.message) : error;
    }
  }
}

export function firstProblem({ issues: [first] }: z.ZodError): string {
  return `${first?.path.join(".") || "The metadata"}: ${first?.message}.`;
}
