import { DrizzleQueryError } from "drizzle-orm";
import { Refusal } from "../base/errors.js";
import { STATEMENT_SECONDS } from "./driver.js";

const MAY_BE_SAVED =
  "A write may or may not have been saved: repeat it with the same idempotencyKey, or read it back first.";

/** A fault of the database, not of the call. `cause` is for the log. */
class Unavailable extends Refusal {
  constructor(
    message: string,
    retryAfterSeconds: number,
    override readonly cause: unknown,
  ) {
    super("unavailable", message, { retryAfterSeconds });
  }
}

export class ConnectionLost extends Unavailable {
  constructor(cause: unknown) {
    super(`The database is not answering. Try again in a few seconds. ${MAY_BE_SAVED}`, 2, cause);
  }
}

export class DiskFull extends Unavailable {
  constructor(cause: unknown) {
    super(`The database's disk is full. Ask the server's operator to free space. ${MAY_BE_SAVED}`, 30, cause);
  }
}

export class ReadOnly extends Unavailable {
  constructor(cause: unknown) {
    super(
      "The database is read-only, as during a failover or when it is over its storage quota. Nothing was saved. " +
        "Try again shortly, and tell the server's operator if it lasts.",
      5,
      cause,
    );
  }
}

export class TooSlow extends Refusal {
  constructor() {
    super(
      "limit_exceeded",
      `The database gave up after ${STATEMENT_SECONDS} seconds. Narrow the call, or try again later.`,
    );
  }
}

/** Drizzle's wrapper spells out the query's parameters, which are users' text and must not reach a log. */
export function withoutParameters(error: unknown): unknown {
  return error instanceof DrizzleQueryError ? error.cause : error;
}

/** An SQLSTATE, or one of Node's error codes. */
export function codeOf(error: unknown): unknown {
  return error instanceof Error && "code" in error ? error.code : undefined;
}

/** A deadlock or a serialization failure: nothing was saved, and the same work can succeed. */
export function isWorthRetrying(error: unknown): boolean {
  return codeOf(error) === "40P01" || codeOf(error) === "40001";
}

/** The refusal for a failure that has a cause which the caller or the operator can act on. */
export function knownFault(error: unknown): Refusal | undefined {
  if (error instanceof Unavailable || error instanceof TooSlow) return error;
  const code = codeOf(error);
  if (code === "57014") return new TooSlow();
  if (code === "25006") return new ReadOnly(error);
  if (code === "53100" || code === "ENOSPC") return new DiskFull(error);
  return undefined;
}
