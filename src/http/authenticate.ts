import { timingSafeEqual } from "node:crypto";
import type { FastifyRequest } from "fastify";
import { Refusal } from "../base/errors.js";
import { sha256 } from "../base/ids.js";
import { roleAllows } from "../base/vocabulary.js";
import type { Caller } from "../domain/core/caller.js";
import type { Context } from "./context.js";
import { signInCookie } from "./cookies.js";
import type { Throttle } from "./throttle.js";

export const HOW_TO_AUTHENTICATE =
  'Specyard takes a project token, not OAuth. Put the header "Authorization: Bearer spy_…" in the client\'s MCP ' +
  "configuration, or use the URL /mcp/<token>. A project admin makes tokens on the board or with `specyard token create`.";

const HOW_TO_BE_OPERATOR =
  "This route takes the operator's token: SPECYARD_ADMIN_TOKEN, or the file admin-token in the server's data folder.";

function tokenOf({ params, headers }: FastifyRequest): string | undefined {
  const inPath = typeof params === "object" && params !== null && "token" in params ? String(params.token) : undefined;
  return inPath || /^Bearer\s+(\S+)\s*$/i.exec(headers.authorization ?? "")?.[1];
}

/** Runs before a body is read, on every route that declares an `access`. */
export function authenticate(context: Context, throttle: Throttle): (request: FastifyRequest) => Promise<void> {
  const operatorHash = Buffer.from(sha256(context.operatorToken));
  const cookie = signInCookie(context.config);

  async function callerByCookie(request: FastifyRequest): Promise<Caller | undefined> {
    const secret = cookie.read(request);
    if (secret === undefined || !request.url.startsWith("/api/")) return undefined;
    // A browser names the page's origin on every write, and a foreign one has been refused already.
    if (request.method !== "GET" && request.headers.origin === undefined) {
      throw new Refusal(
        "forbidden",
        "The board's cookie works only from the board. Send a token as Authorization: Bearer.",
      );
    }
    return context.authenticator.identify("cookie", secret);
  }

  return async (request) => {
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
    const caller = await (token === undefined
      ? callerByCookie(request)
      : context.authenticator.identify("token", token));
    if (!caller) {
      // A browser that is signed out must always learn so, or it would show no way to sign in.
      if (token !== undefined) await throttle.countFailure(request);
      const problem = token === undefined ? "No token was sent." : "That token is unknown or revoked.";
      throw new Refusal(
        "unauthorized",
        `${problem} ${access === "operator" ? HOW_TO_BE_OPERATOR : HOW_TO_AUTHENTICATE}`,
      );
    }
    if (access === "operator") throw new Refusal("forbidden", HOW_TO_BE_OPERATOR);
    if (!roleAllows(caller.role, access)) {
      throw new Refusal("forbidden", `This needs a token with the role ${access}, and this one has ${caller.role}.`);
    }
    request.caller = caller;
  };
}
