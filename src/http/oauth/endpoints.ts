// What a client calls. Errors here have OAuth's shape, not ours.
import type { FastifyReply, FastifyRequest } from "fastify";
import { STATUS_BY_CODE } from "../../base/errors.js";
import { clientMetadata, firstProblem, METADATA_BYTES, registerClient } from "../../domain/oauth/clients.js";
import { exchange, giveBack } from "../../domain/oauth/exchange.js";
import { GRANTS, OAuthError, oauthError } from "../../domain/oauth/protocol.js";
import { takeBytes, withRawBodies } from "../bodies/bytes.js";
import type { App, Context } from "../context.js";
import { refusalFor } from "../errors.js";
import type { Throttle } from "../throttle.js";
import { issuerOf } from "./discovery.js";

function sendOAuthError(error: unknown, request: FastifyRequest, reply: FastifyReply): FastifyReply {
  const send = (status: number, name: string, message: string): FastifyReply =>
    reply.status(status).send({ error: name, error_description: message });
  if (error instanceof OAuthError) {
    if (error.code === 401) reply.header("www-authenticate", 'Basic realm="Specyard"');
    return send(error.code, error.name, error.message);
  }
  const { code, message, details } = refusalFor(error, request);
  request.raw.resume();
  if (details.retryAfterSeconds) {
    reply.header("retry-after", details.retryAfterSeconds);
    return send(code === "limit_exceeded" ? 429 : 503, "temporarily_unavailable", message);
  }
  return send(STATUS_BY_CODE[code], STATUS_BY_CODE[code] < 500 ? "invalid_request" : "server_error", message);
}

export function oauthEndpoints(app: App, context: Context, throttle: Throttle): void {
  const options = {
    schema: { hide: true },
    bodyLimit: METADATA_BYTES,
    errorHandler: sendOAuthError,
    onSend: async (_: FastifyRequest, reply: FastifyReply) => void reply.header("cache-control", "no-store"),
  };

  app.post("/oauth/register", { ...options, onRequest: throttle.countRegistration }, async (request, reply) => {
    const { data, error } = clientMetadata.safeParse(request.body);
    if (error) {
      const name = error.issues[0]?.path[0] === "redirect_uris" ? "invalid_redirect_uri" : "invalid_client_metadata";
      throw oauthError(name, firstProblem(error));
    }
    const { id } = await registerClient(context.database, data);
    // Whatever else it asked for, this is what it gets (RFC 7591, 3.2.1).
    const settled = { token_endpoint_auth_method: "none", grant_types: GRANTS, response_types: ["code"] };
    return reply.status(201).send({ client_id: id, ...data, ...settled });
  });

  withRawBodies(app, (scope) => {
    scope.post("/oauth/token", options, (request) =>
      exchange(context, issuerOf(context.config, request), request.headers, takeBytes(request).toString()),
    );
    scope.post("/oauth/revoke", options, async (request) => {
      await giveBack(context, takeBytes(request).toString());
      context.authenticator.forget();
      return {};
    });
  });
}
