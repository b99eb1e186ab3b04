import { timingSafeEqual } from "node:crypto";
import type { FastifyReply, FastifyRequest } from "fastify";
import type { ServerConfig } from "../base/config.js";
import { Refusal } from "../base/errors.js";
import { sha256 } from "../base/ids.js";
import { storable } from "../base/text.js";
import { roleAllows } from "../base/vocabulary.js";
import type { Caller } from "../domain/core/caller.js";
import { mcpAddress } from "../domain/oauth/protocol.js";
import { isPersonsSignIn } from "../domain/projects/sign-ins.js";
import { SECRET_PREFIXES } from "../domain/projects/tokens.js";
import type { Context } from "./context.js";
import { signInCookie } from "./cookies.js";
import { challenge, issuerOf } from "./oauth/discovery.js";
import type { Throttle } from "./throttle.js";

const HOW_TO_AUTHENTICATE =
  'Send a project token as "Authorization: Bearer spy_…", or let an MCP client sign in to /mcp with OAuth. ' +
  "A project admin makes tokens on the board or with `specyard token create`.";

const HOW_TO_BE_OPERATOR =
  "This route takes the operator's token: SPECYARD_ADMIN_TOKEN, or the file admin-token in the server's data folder.";

function textIn(values: unknown, name: string): string | undefined {
  const value: unknown = typeof values === "object" && values !== null ? Reflect.get(values, name) : undefined;
  return value ? storable(String(value)) : undefined;
}

export function tokenOf({ params, headers }: FastifyRequest): string | undefined {
  return textIn(params, "token") ?? /^Bearer\s+(\S+)\s*$/i.exec(headers.authorization ?? "")?.[1];
}

const isAccessToken = (token: string): boolean => token.startsWith(SECRET_PREFIXES.accessToken);
const takesOAuth = (request: FastifyRequest): boolean => request.routeOptions.url === "/mcp";

/** The board's cookie, where it counts. */
export function signInSecretOf(config: ServerConfig, request: FastifyRequest): string | undefined {
  const secret = signInCookie(config).read(request);
  if (secret === undefined || !request.url.startsWith("/api/")) return undefined;
  // A browser names the page's origin on every write, and a foreign one has been refused already.
  if (request.method !== "GET" && request.headers.origin === undefined) {
    throw new Refusal(
      "forbidden",
      "The board's cookie works only from the board. Send a token as Authorization: Bearer.",
    );
  }
  return isPersonsSignIn(secret) && !config.oidc ? undefined : secret;
}

async function identify(
  { config, authenticator }: Context,
  request: FastifyRequest,
  token?: string,
): Promise<Caller | undefined> {
  if (token === undefined) {
    const secret = signInSecretOf(config, request);
    if (secret === undefined) return undefined;
    const kind = isPersonsSignIn(secret) ? "personSignIn" : "tokenSignIn";
    return authenticator.identify(kind, secret, textIn(request.query, "project"));
  }
  if (!isAccessToken(token)) return authenticator.identify("token", token);
  const caller = takesOAuth(request) ? await authenticator.identify("accessToken", token) : undefined;
  return caller?.credential?.audience === mcpAddress(issuerOf(config, request)) ? caller : undefined;
}

function whyUnknown(token: string | undefined): string {
  if (token === undefined) return "No token was sent.";
  return isAccessToken(token)
    ? "That access token has expired, was revoked, or is for another address."
    : "That token is unknown or revoked, or has expired.";
}

/** Runs before a body is read, on every route that declares an `access`. */
export function authenticate(
  context: Context,
  throttle: Throttle,
): (request: FastifyRequest, reply: FastifyReply) => Promise<void> {
  const operatorHash = Buffer.from(sha256(context.operatorToken));

  return async (request, reply) => {
    const { access } = request.routeOptions.config;
    if (access === undefined) return;
    const token = tokenOf(request);
    if (token !== undefined && timingSafeEqual(Buffer.from(sha256(token)), operatorHash)) {
      if (access === "operator") return;
      throw new Refusal(
        "forbidden",
        "The operator's token manages projects and calls no tools. Use a project's token.",
      );
    }
    // Every token is looked up, however often its address has failed, so that a neighbour cannot lock it out.
    const caller = await identify(context, request, token);
    if (!caller) {
      // A signed-out browser and a client whose access token ran out need their 401, to know to sign in or refresh.
      if (token !== undefined && !isAccessToken(token)) await throttle.countFailure(request);
      if (takesOAuth(request))
        reply.header("www-authenticate", challenge(issuerOf(context.config, request), token !== undefined));
      throw new Refusal(
        "unauthorized",
        `${whyUnknown(token)} ${access === "operator" ? HOW_TO_BE_OPERATOR : HOW_TO_AUTHENTICATE}`,
      );
    }
    if (access === "operator") throw new Refusal("forbidden", HOW_TO_BE_OPERATOR);
    if (!roleAllows(caller.role, access)) {
      const { kind, name } = caller.principal;
      const [needed, holder] = kind === "person" ? ["", name] : ["a token with ", "this one"];
      throw new Refusal("forbidden", `This needs ${needed}the role ${access}, and ${holder} has ${caller.role}.`, {
        role: caller.role,
        needed: access,
      });
    }
    request.caller = caller;
  };
}
