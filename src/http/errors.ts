import type { FastifyError, FastifyReply, FastifyRequest, FastifySchemaValidationError } from "fastify";
import { Refusal, STATUS_BY_CODE } from "../base/errors.js";
import { placeName } from "../base/json-pointer.js";
import { shortened } from "../base/text.js";
import { withoutParameters } from "../db/faults.js";
import { ISSUES_SHOWN, type Problem, wordLimit } from "../tools/core/malformed.js";
import { BodyTooLarge } from "./bodies/bytes.js";

function isClientError(error: unknown): error is FastifyError {
  return error instanceof Error && "statusCode" in error && Number(error.statusCode) < 500;
}

/** A route's bad argument, in the form and the words that a tool gives its own. */
function issueOf({ instancePath, keyword, params, message = "" }: FastifySchemaValidationError): Problem {
  const field = placeName(
    instancePath
      .split("/")
      .slice(1)
      .map((key) => (/^\d+$/.test(key) ? Number(key) : key)),
  );
  return { field, problem: wordLimit(keyword, params) ?? shortened(message, 200) };
}

/** The one error boundary: an expected failure teaches, and any other is logged and gives only an id. */
export function refusalFor(error: unknown, request: FastifyRequest): Refusal {
  if (error instanceof Refusal) {
    if (error.cause instanceof Error) request.log.warn(`The database is unavailable: ${error.cause.message}`);
    return error;
  }
  if (isClientError(error)) {
    if (error.statusCode === 413) return new BodyTooLarge(request.routeOptions.bodyLimit);
    const isTooLong = error.validation?.some(
      ({ keyword, params }) => keyword === "too_big" && params.origin !== "number",
    );
    return new Refusal(
      isTooLong ? "limit_exceeded" : "invalid_arguments",
      `${error.message.slice(0, 2000)}. See /api/v1/openapi.json.`,
      error.validation && { issues: error.validation.slice(0, ISSUES_SHOWN).map(issueOf) },
    );
  }
  // Only these fields: a driver's error also carries the row that it refused.
  const fault = withoutParameters(error);
  request.log.error({ stack: fault instanceof Error ? fault.stack : String(fault) }, "Unexpected fault");
  return new Refusal(
    "internal",
    `Something went wrong on the server. Try once more, then give its operator the id ${request.id}.`,
    {
      requestId: request.id,
    },
  );
}

export function sendError(error: unknown, request: FastifyRequest, reply: FastifyReply): FastifyReply {
  const { code, message, details: all } = refusalFor(error, request);
  const { rpcCode: _, ...details } = all;
  const isBusy = code === "limit_exceeded" && "retryAfterSeconds" in details;
  if (details.retryAfterSeconds) reply.header("retry-after", details.retryAfterSeconds);
  // Fastify would hang up on a body that is too large, and a client that is still sending would never read why.
  reply.removeHeader("connection");
  request.raw.resume();
  // A download that failed before its first byte has set these.
  reply.removeHeader("content-length").removeHeader("content-type");
  if (code === "unauthorized" && !reply.hasHeader("www-authenticate")) reply.header("www-authenticate", "Bearer");
  return reply.status(isBusy ? 429 : STATUS_BY_CODE[code]).send({ error: { code, message, ...details } });
}
