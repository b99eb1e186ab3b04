import { asRefusal } from "../../../comparison/refusals.js";
import { Refusal } from "../../../errors.js";
import { TASKS, type Tasks } from "./tasks.js";

/** An error loses its class between threads, so a refusal travels as data. */
export type Outcome = { result: unknown } | { refusal: Pick<Refusal, "code" | "message" | "details"> };

export default function runTask({ name, input }: { name: keyof Tasks; input: never }): Outcome {
  try {
    return { result: TASKS[name](input) };
  } catch (thrown) {
    const error = asRefusal(thrown);
    if (!(error instanceof Refusal)) throw error;
    return { refusal: { code: error.code, message: error.message, details: error.details } };
  }
}
