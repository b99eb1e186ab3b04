// The runner's own word on whether a commit passes.
import { unique } from "../base/lists.js";
import { shortened } from "../base/text.js";
import type { Ticket } from "../domain/tickets/ticket.js";
import { withOutput } from "./errors.js";
import { type Finished, inShell } from "./processes/run-program.js";
import type { Repository, Run } from "./types.js";
import type { Workplace } from "./workplace.js";

export interface Ran extends Finished {
  command: string;
}

/** A ticket's own commands were written by an agent, so only those that the default branch lists are run. */
export function testsFor(
  { options }: Run,
  { testCommands }: Pick<Ticket, "testCommands">,
  { allowedTests }: Repository,
): string[] {
  return unique([options.test ?? [], testCommands.filter((command) => allowedTests.includes(command))].flat());
}

/** Runs them in order, and gives the first that fails. */
export async function firstToFail(
  { options, stop }: Run,
  place: Workplace,
  commands: (string | undefined)[],
  signal = stop,
): Promise<Ran | undefined> {
  for (const command of commands) {
    if (command === undefined) continue;
    const finished = await place.run(command, { argv: inShell(command) }, { minutes: options.ticketMinutes, signal });
    if (finished.fault) return { ...finished, command };
  }
  return undefined;
}

export function describeRun({ command, fault, output }: Ran): string {
  return withOutput(`The command ${JSON.stringify(command)} ${fault}.`, output);
}

/** Records a result as verified. */
export async function reportCheck(
  { backlog }: Run,
  check: { ticketId: string; commit: string; name: string; passed: boolean; output?: string; url?: string },
): Promise<void> {
  await backlog.write("ticket", { operation: "check", ...check, name: shortened(check.name, 400) });
}

/** Throws where the tests fail without any ticket's work, since no ticket should pay for that. */
export async function requireGreen(run: Run, base: string): Promise<void> {
  const { options, workplaces, remote, green } = run;
  if (green.has(base) || (options.test ?? options.setup) === undefined) return;
  const place = workplaces.open("default-branch");
  try {
    await place.worktree.create(base);
    const failed = await firstToFail(run, place, [options.setup, options.test]);
    if (!failed) return void green.add(base);
    throw new Error(
      `The tests already fail on ${remote.label}: ${JSON.stringify(failed.command)} ${failed.fault} in a fresh worktree. ` +
        `Mend that, or give --setup if they need an install first. The output is in ${place.log.path}.`,
    );
  } finally {
    await place.leave();
  }
}
