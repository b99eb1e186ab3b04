import { someOf } from "../base/text.js";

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

export function conflictWith(branch: string, files: string[]): Failure {
  return new Failure(`The work conflicts with ${branch} in ${someOf(files)}.`);
}

/** Waiting will not help, so the runner ends. */
export class Fatal extends Error {}

/** A sentence, then a program's output, indented so that nothing in it can end the block. */
export function withOutput(sentence: string, output: string): string {
  return output.trim() === "" ? sentence : `${sentence}\n\n${output.trimEnd().replace(/^/gm, "    ")}`;
}
