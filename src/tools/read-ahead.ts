import { present } from "../base/errors.js";
import type { Role } from "../base/vocabulary.js";
import { type Outcome, outcomeOf, resultOf } from "../base/workers/serve-tasks.js";
import type { Call } from "./call.js";
import type { Tool } from "./core/define-tool.js";
import { type Intake, readArguments } from "./core/read-arguments.js";
import { TOOLS_BY_NAME } from "./registry.js";

/** An intake as it travels between processes. A self-contained action has been run, and its arguments stay behind. */
export type TravellingIntake = Outcome<Omit<Intake<Call>, "action"> & { answer?: { value: unknown } }>;

/** Reads a large call's arguments, away from the server's thread. An unknown tool is left for the server to refuse. */
export async function readAhead(name: string, sent: unknown, role: Role): Promise<TravellingIntake | undefined> {
  const tool = TOOLS_BY_NAME.get(name);
  if (!tool) return undefined;
  return outcomeOf(async () => {
    const { action, ...intake } = readArguments(tool, sent, role);
    if (!action.selfContained) return intake;
    return { ...intake, args: {}, answer: { value: await action.run(intake.args, undefined as never) } };
  });
}

/** Stands in for the arguments of a call that `readAhead` has read. */
export class ReadAhead {
  constructor(private readonly travelled: TravellingIntake | undefined) {}

  intakeFor(tool: Tool<Call>): Intake<Call> {
    const { answer, ...intake } = resultOf(present(this.travelled));
    const action = present(tool.actions.get(intake.operation));
    return { ...intake, action: answer ? { ...action, run: () => answer.value } : action };
  }
}
