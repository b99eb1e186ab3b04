import { spawn } from "node:child_process";
import { once } from "node:events";
import { present } from "../../base/errors.js";
import { durationOf, sleep } from "../timing.js";
import type { Log } from "./log.js";
import { killStrays, MARK, signal } from "./strays.js";

const TIME_TO_TIDY_UP_MS = 5000;
const LAST_OUTPUT_MS = 1000;

/**
 * Runs its arguments beside a watcher, which kills the whole group when descriptor 3 closes. The system closes it
 * however the runner ends, so no agent outlives even a runner that was killed outright.
 */
const WATCHED = `(trap '' TERM; read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 & exec "$@" 3<&- 2>&1`;

export interface Program {
  argv: string[];
  input?: string;
  env?: Record<string, string>;
}

export interface Setting {
  folder: string;
  /** Marks every process that the program starts. */
  mark: string;
  log: Log;
  minutes: number;
  signal: AbortSignal;
}

export interface Finished {
  /** How it went wrong, as the end of a sentence. Unset for a success. */
  fault?: string;
  timedOut: boolean;
  ms: number;
  /** The end of what it printed. */
  output: string;
}

export const inShell = (command: string): string[] => ["/bin/sh", "-c", command];

/** When this returns, or throws the signal's reason, the program and all that it started have been ended. */
export async function runProgram({ argv, input, env }: Program, setting: Setting): Promise<Finished> {
  setting.signal.throwIfAborted();
  const started = Date.now();
  const child = spawn("/bin/sh", ["-c", WATCHED, "specyard", ...argv], {
    cwd: setting.folder,
    env: { ...process.env, ...env, PWD: setting.folder, [MARK]: setting.mark },
    detached: true,
    stdio: ["pipe", "pipe", "ignore", "pipe"],
  });
  await once(child, "spawn");
  const group = -present(child.pid);
  const output = present(child.stdout);
  const capture = setting.log.capture();
  const drained = once(output.on("data", capture.add), "close");
  // A program need not read its input.
  child.stdin?.on("error", () => {}).end(input);

  let [timedOut, lastResort]: [boolean, NodeJS.Timeout?] = [false];
  function end(): void {
    signal(group, "SIGTERM");
    lastResort ??= setTimeout(() => signal(group, "SIGKILL"), TIME_TO_TIDY_UP_MS);
  }
  const limit = setTimeout(() => {
    timedOut = true;
    end();
  }, setting.minutes * 60_000);
  setting.signal.addEventListener("abort", end);
  if (setting.signal.aborted) end();
  const [status, endedBy] = await once(child, "exit");
  const ms = Date.now() - started;
  for (const timer of [limit, lastResort]) clearTimeout(timer);
  setting.signal.removeEventListener("abort", end);

  signal(group, "SIGKILL");
  killStrays(setting.mark);
  const gaveUp = new AbortController();
  await Promise.race([drained, sleep(LAST_OUTPUT_MS, gaveUp.signal)]);
  gaveUp.abort();
  for (const pipe of child.stdio) pipe?.destroy();
  const finished = { timedOut, ms, output: capture.end() };
  setting.signal.throwIfAborted();

  if (timedOut)
    return { ...finished, fault: `was stopped at the time limit of ${durationOf(setting.minutes * 60_000)}` };
  if (endedBy) return { ...finished, fault: `was ended by ${endedBy}` };
  return status === 0 ? finished : { ...finished, fault: `exited with status ${status}` };
}
