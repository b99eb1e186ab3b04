import type { ErrorCode } from "./types.js";

/** What a refusal may say beside its message. */
export interface Details {
  code?: ErrorCode;
  issues?: { field: string; problem: string }[];
  changes?: { message: string }[];
  total?: number;
  findings?: { check: string; message: string }[];
  kind?: string;
  id?: string;
  status?: string;
  specificationId?: string;
  holder?: string;
  needed?: string;
  requestId?: string;
  retryAfterSeconds?: number;
  [other: string]: unknown;
}

/** The server's refusal. Its message is for a model: `explain` words it for a person. Status 0: no answer came. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly details: Details = {},
  ) {
    super(message);
  }

  get code(): ErrorCode | undefined {
    return this.details.code;
  }
}
