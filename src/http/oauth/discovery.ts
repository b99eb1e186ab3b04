// How a client that has only the MCP address finds its way to a token: the 401 names the resource's metadata
// (RFC 9728), which names the authorization server, whose own metadata (RFC 8414) names the endpoints.
import type { FastifyRequest } from "fastify";
import type { ServerConfig } from "../../base/config.js";
import { Refusal } from "../../base/errors.js";
import { CLIENT_ROLES } from "../../base/vocabulary.js";
import { GRANTS, mcpAddress } from "../../domain/oauth/protocol.js";
import type { App, Context } from "../context.js";

/** A client that does not read the 401 tries the path with `/mcp`, and then this one. */
const ROOT_METADATA = "/.well-known/oauth-protected-resource";
const RESOURCE_METADATA = `${ROOT_METADATA}/mcp`;

/** With no public address set, it is the one that the client used, be that localhost or 127.0.0.1. */
export function issuerOf({ publicUrl }: ServerConfig, { protocol, host }: FastifyRequest): string {
  const origin = URL.parse(publicUrl ?? `${protocol}://${host}`)?.origin;
  if (origin && !origin.includes('"')) return origin;
  throw new Refusal("invalid_arguments", "The Host header is malformed. Send the server's host and port.");
}

export function challenge(issuer: string, sentToken: boolean): string {
  return `Bearer ${sentToken ? 'error="invalid_token", ' : ""}resource_metadata="${issuer}${RESOURCE_METADATA}", scope="write"`;
}

export function discoveryRoutes(app: App, { config }: Context): void {
  const hidden = { schema: { hide: true } };
  const describeResource = (request: FastifyRequest) => {
    const issuer = issuerOf(config, request);
    return {
      resource: mcpAddress(issuer),
      resource_name: "Specyard",
      authorization_servers: [issuer],
      scopes_supported: CLIENT_ROLES,
      bearer_methods_supported: ["header"],
    };
  };
  for (const path of [RESOURCE_METADATA, ROOT_METADATA]) app.get(path, hidden, describeResource);
  app.get("/.well-known/oauth-authorization-server", hidden, (request) => {
    const issuer = issuerOf(config, request);
    return {
      issuer,
      // A page of the board.
      authorization_endpoint: `${issuer}/oauth/authorize`,
      token_endpoint: `${issuer}/oauth/token`,
      registration_endpoint: `${issuer}/oauth/register`,
      revocation_endpoint: `${issuer}/oauth/revoke`,
      scopes_supported: CLIENT_ROLES,
      response_types_supported: ["code"],
      response_modes_supported: ["query"],
      grant_types_supported: GRANTS,
      code_challenge_methods_supported: ["S256"],
      token_endpoint_auth_methods_supported: ["none"],
      revocation_endpoint_auth_methods_supported: ["none"],
      client_id_metadata_document_supported: true,
      authorization_response_iss_parameter_supported: true,
    };
  });
}
