// The authorization request. A person who is signed in reads it on the board, and answers there.
import { Refusal } from "../../base/errors.js";
import { storable } from "../../base/text.js";
import { type ClientRole, roleAllows } from "../../base/vocabulary.js";
import type { Tenant } from "../core/tenant.js";
import { requireCredential } from "../projects/credentials.js";
import { type Clients, isDocumentAddress } from "./clients.js";
import { type Agreed, connectClient } from "./connections.js";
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
import { destinationOf, matchesRedirect } from "./redirects.js";

const S256_CHALLENGE = /^[\w-]{43}$/;

export interface ConsentQuestion {
  /** The client's own word. */
  clientName: string;
  /** The host of its metadata document, if it has one. */
  describedBy?: string;
  returnsTo: string;
  isLocal: boolean;
  /** What it asks for. It never gets more than the one who agrees has. */
  role: ClientRole;
  /** Why it cannot be agreed to. */
  problem?: string;
}

export interface AuthorizationRequest {
  question: ConsentQuestion;
  /** Either answer gives the address to which the browser goes next. */
  answer(tenant: Tenant, allow: boolean): Promise<string>;
}

/**
 * Refuses a request whose client or redirect is unknown, since there is nowhere safe to send the browser. Any other
 * fault goes back to the client, but only by a click: a redirect at once would let anyone bounce visitors off us.
 */
export async function readAuthorizationRequest(
  query: string,
  clients: Clients,
  issuer: string,
): Promise<AuthorizationRequest> {
  const given = new URLSearchParams(query);
  const client = await clients.find(storable(given.get("client_id") ?? ""));
  const [only, second] = client.redirectUris;
  const redirectUri = given.get("redirect_uri") || (second ? undefined : only);
  if (redirectUri === undefined || !matchesRedirect(redirectUri, client.redirectUris)) {
    throw new Refusal(
      "invalid_arguments",
      "This client asks to return to an address that it has not registered. Clear its sign-in for this server, and connect again.",
    );
  }
  const scopes = given.get("scope")?.split(" ") ?? [];
  const role = scopes.includes("read") && !scopes.includes("write") ? "read" : "write";
  const question: ConsentQuestion = {
    clientName: client.name,
    role,
    ...destinationOf(redirectUri),
    describedBy: isDocumentAddress(client.id) ? new URL(client.id).host : undefined,
  };

  function backToClient(values: Record<string, string>): string {
    const url = new URL(String(redirectUri));
    const state = given.get("state");
    // `iss` lets a client of several servers tell which one answered (RFC 9207).
    for (const [name, value] of Object.entries({ ...values, ...(state && { state }), iss: issuer }))
      url.searchParams.set(name, value);
    return url.href;
  }

  try {
    const { code, codeChallenge } = await checkedCode(query, client.id, redirectUri, issuer);
    const agreed: Agreed = {
      clientId: client.id,
      clientName: client.name,
      redirectUri,
      codeChallenge,
      audience: mcpAddress(issuer),
      role,
    };
    return {
      question,
      async answer(tenant, allow) {
        if (!allow) return backToClient({ error: "access_denied" });
        await tenant.write(async (tx) => {
          await requireCredential(tx);
          await connectClient(tx, { ...agreed, role: roleAllows(tx.caller.role, role) ? role : "read" }, code);
        });
        return backToClient({ code });
      },
    };
  } catch (thrown) {
    const error = unwrapped(thrown);
    if (!(error instanceof OAuthError)) throw error;
    const refusal = backToClient({ error: error.name, error_description: error.message });
    return { question: { ...question, problem: error.message }, answer: async () => refusal };
  }
}

/** Has the library check the request and make a code. The code is worth nothing until a consent stores it. */
async function checkedCode(
  query: string,
  clientId: string,
  redirectUri: string,
  issuer: string,
): Promise<{ code: string; codeChallenge: string }> {
  const { resource, allowed: _, ...parameters } = readParameters(query);
  requireOwnResource(resource, issuer);
  const protocol = protocolOver({
    getClient: async () => ({ id: clientId, grants: GRANTS, redirectUris: [redirectUri] }),
    saveAuthorizationCode: async (code, client, user) => ({ ...code, client, user }),
  });
  const request = new Request({ method: "GET", headers: {}, query: parameters });
  const { authorizationCode, codeChallenge = "" } = await protocol.authorize(request, new Response(), {
    authenticateHandler: { handle: () => ({}) },
  });
  // The library takes a missing method for S256, where RFC 7636 says that it means "plain".
  if (parameters.code_challenge_method !== "S256" || !S256_CHALLENGE.test(codeChallenge)) {
    throw oauthError("invalid_request", "Send a code_challenge with the code_challenge_method S256.");
  }
  return { code: authorizationCode, codeChallenge };
}
