import { Refusal } from "../../base/errors.js";
import { asRefusal } from "../refusals.js";
import { TASKS, type Tasks } from "./tasks.js";

export type Job = { name: keyof Tasks; input: unknown };

/** An error loses its class between processes, so a refusal travels as data. */
export type Outcome = { result: unknown } | { refusal: Pick<Refusal, "code" | "message" | "details"> };

function runTask({ name, input }: Job): Outcome {
  try {
    return { result: TASKS[name](input as never) };
  } catch (thrown) {
    const error = asRefusal(thrown);
    if (!(error instanceof Refusal)) throw error;
    return { refusal: { code: error.code, message: error.message, details: error.details } };
  }
}

// Any other error ends the process, and the server logs its last words.
process.on("message", (job: Job) => process.send?.(runTask(job)));
// Ctrl-C and service managers signal the whole group, and the server is still finishing its calls.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
