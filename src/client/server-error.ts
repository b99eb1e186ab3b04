/** A server's refusal, or the failure to get an answer, which has the code `unavailable`. */
export class ServerError extends Error {
  constructor(
    message: string,
    readonly details: { code: string } & Record<string, unknown>,
  ) {
    super(message);
  }
}

export function isRefused(error: unknown, ...codes: string[]): boolean {
  return error instanceof ServerError && codes.includes(error.details.code);
}

/** For a promise's `catch`: these refusals are expected, and every other error is thrown on. */
export function ignoring(...codes: string[]): (error: unknown) => undefined {
  return (error) => {
    if (!isRefused(error, ...codes)) throw error;
    return undefined;
  };
}
