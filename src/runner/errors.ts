/** The ticket's work is at fault. It uses up an attempt, and the next one reads the message. */
export class Failure extends Error {
  constructor(
    message: string,
    /** The agent did nothing, so this is no sign that it works. */
    readonly failedAtOnce = false,
  ) {
    super(message);
  }
}

/** Waiting will not help, so the runner ends. */
export class Fatal extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A sentence, then a program's output, indented so that nothing in it can end the block. */
export function withOutput(sentence: string, output: string): string {
  return output.trim() === "" ? sentence : `${sentence}\n\n${output.trimEnd().replace(/^/gm, "    ")}`;
}
