/** Every error code, with the HTTP status that the REST door gives it. */
export const STATUS_BY_CODE = {
  invalid_arguments: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  invalid_state: 409,
  conflict: 409,
  cycle: 409,
  already_claimed: 409,
  session_superseded: 409,
  session_required: 409,
  gate_failed: 409,
  breaking_change: 409,
  limit_exceeded: 413,
  invalid_document: 422,
  internal: 500,
  unavailable: 503,
} as const;

export type ErrorCode = keyof typeof STATUS_BY_CODE;

/** An expected failure. Its message is shown to the caller, so it says what is wrong and what to do next. */
export class Refusal extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }

  /** The same refusal, naming the item of a batch that caused it. */
  at(place: string | undefined): Refusal {
    if (place === undefined) return this;
    const { item } = this.details;
    const isNested = typeof item === "string";
    const message = isNested ? `${place}.${this.message}` : `${place}: ${this.message}`;
    return new Refusal(this.code, message, { ...this.details, item: isNested ? `${place}.${item}` : place });
  }
}

export type RefusalData = Pick<Refusal, "code" | "message" | "details">;

/** Too much at once, as opposed to too large: the same call works a little later. */
export function tooBusy(message: string, retryAfterSeconds = 1): Refusal {
  return new Refusal("limit_exceeded", message, { retryAfterSeconds });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For what the code has just made sure of, such as the row that an insert returns. */
export function present<T>(value: T | null | undefined): T {
  if (value === undefined || value === null) throw new Error("A value that must exist is missing");
  return value;
}

/** Runs `work` for one item of a batch, so that a refusal names that item. */
export function forItem<T>(place: string | undefined, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof Refusal ? error.at(place) : error;
  }
}
