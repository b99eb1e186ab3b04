// The library that speaks OAuth, with the options that OAuth 2.1 and MCP ask for.
import OAuth2Server from "@node-oauth/oauth2-server";

export const { OAuthError, Request, Response } = OAuth2Server;

export const GRANTS = ["authorization_code", "refresh_token"];

type Model = OAuth2Server.AuthorizationCodeModel & OAuth2Server.RefreshTokenModel;

/** Each endpoint gives only the methods that it calls, which the library's types have no way to say. */
export function protocolOver(model: Partial<Model>): OAuth2Server {
  return new OAuth2Server({
    model: model as Model,
    requirePKCE: true,
    // PKCE does what `state` did.
    allowEmptyState: true,
    requireClientAuthentication: { authorization_code: false, refresh_token: false },
    accessTokenLifetime: 3600,
    refreshTokenLifetime: 30 * 24 * 3600,
  });
}

/** `name` is one of OAuth's error codes. */
export function oauthError(name: string, message: string): OAuth2Server.OAuthError {
  return new OAuthError(message, { code: 400, name });
}

/** The library wraps whatever our own code throws. This takes it out again. */
export function unwrapped(error: unknown): unknown {
  return error instanceof OAuth2Server.ServerError && error.inner ? error.inner : error;
}

/** An empty parameter counts as left out, and none may come twice (RFC 6749, 3.1). */
export function readParameters(form: string): Record<string, string | undefined> {
  const given = [...new URLSearchParams(form)].filter(([, value]) => value !== "");
  const parameters = Object.fromEntries(given);
  if (Object.keys(parameters).length < given.length) throw oauthError("invalid_request", "A parameter is given twice.");
  return parameters;
}

export function mcpAddress(issuer: string): string {
  return `${issuer}/mcp`;
}

/** RFC 8707. Clients send the address as it was typed, with its `?toolsets=`, or send only the origin, or nothing. */
export function requireOwnResource(resource: string | undefined, issuer: string): void {
  if (resource === undefined) return;
  const url = URL.parse(resource);
  if (url?.origin === issuer && /^\/(mcp\/?)?$/.test(url.pathname) && url.hash === "") return;
  throw oauthError("invalid_target", `This server gives tokens only for ${mcpAddress(issuer)}.`);
}
