import { DrizzleQueryError } from "drizzle-orm";
import { Refusal } from "../base/errors.js";

export class ConnectionLost extends Refusal {
  constructor(override readonly cause: unknown) {
    super(
      "unavailable",
      "The database is not answering. Try again in a few seconds. A write may or may not have been saved: " +
        "repeat it with the same idempotencyKey, or read it back first.",
      { retryAfterSeconds: 2 },
    );
  }
}

/** Drizzle's wrapper spells out the query's parameters, which are users' text and must not reach a log. */
export function withoutParameters(error: unknown): unknown {
  return error instanceof DrizzleQueryError ? error.cause : error;
}

function sqlState(error: unknown): unknown {
  return error instanceof Error && "code" in error ? error.code : undefined;
}

/** A deadlock or a serialization failure: nothing was saved, and the same work can succeed. */
export function isWorthRetrying(error: unknown): boolean {
  return sqlState(error) === "40P01" || sqlState(error) === "40001";
}

export function asRefusalIfTimedOut(error: unknown): unknown {
  if (sqlState(error) !== "57014") return error;
  return new Refusal("limit_exceeded", "The database gave up after 30 seconds. Narrow the call, or try again later.");
}
