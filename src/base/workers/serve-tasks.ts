import { Socket } from "node:net";
import { Refusal, type RefusalData } from "../errors.js";
import { Channel } from "./channel.js";

export const CHANNEL_DESCRIPTOR = 3;

export type TaskTable = Record<string, (input: never) => unknown>;
export type Job = { name: string; input: unknown };
export type Outcome<Result = unknown> = { result: Result } | { refusal: RefusalData };

/** An error loses its class between processes, so a refusal travels as data. Any other error is thrown. */
export async function outcomeOf<Result>(work: () => Result | Promise<Result>): Promise<Outcome<Result>> {
  try {
    return { result: await work() };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { refusal: { code: error.code, message: error.message, details: error.details } };
  }
}

export function resultOf<Result>(outcome: Outcome<Result>): Result {
  if ("result" in outcome) return outcome.result;
  throw new Refusal(outcome.refusal.code, outcome.refusal.message, outcome.refusal.details);
}

interface Serving {
  /** An error that this makes no refusal of ends the worker, and the server logs its last words. */
  translate?(error: unknown): unknown;
  /** The server's thread builds every value of a result, so a larger one is refused in its place. */
  largest?: { bytes: number; refusal: RefusalData };
}

/** A worker's whole life. */
export async function serveTasks(tasks: TaskTable, { translate, largest }: Serving = {}): Promise<never> {
  async function run({ name, input }: Job): Promise<unknown> {
    try {
      return await tasks[name]?.(input as never);
    } catch (error) {
      throw translate?.(error) ?? error;
    }
  }
  // Ctrl-C and service managers signal the whole group, and the server is still finishing its calls.
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
  const channel = new Channel(new Socket({ fd: CHANNEL_DESCRIPTOR }));
  for (;;) {
    const job = await channel.receive().catch(() => process.exit());
    const outcome = await outcomeOf(() => run(job as Job));
    if (!channel.send(outcome, largest?.bytes)) channel.send({ refusal: largest?.refusal });
  }
}
