import { type ChildProcess, fork } from "node:child_process";
import { createRequire } from "node:module";
import { constants, getPriority, setPriority } from "node:os";
import { Refusal } from "../base/errors.js";
import type { Job, Outcome } from "./worker/main.js";

const PROGRAM = createRequire(import.meta.url).resolve("#diff-worker");
/** The stack stays under the 8 MiB that systems give a process. */
const FLAGS = ["--max-semi-space-size=32", "--stack-size=7000"];
const LAST_WORDS_LENGTH = 10_000;

export interface WorkerLimits {
  seconds: number;
  mebibytes: number;
}

/**
 * Runs one job at a time. It is a process, since a thread that runs out of memory inside `JSON.parse` takes the whole
 * server with it, and cannot be stopped there either.
 */
export class WorkerProcess {
  /** Resolves with the reason. */
  readonly ended: Promise<Error>;
  private readonly child: ChildProcess;
  private lastWords = "";

  constructor(private readonly limits: WorkerLimits) {
    this.child = fork(PROGRAM, {
      execArgv: [`--max-old-space-size=${limits.mebibytes}`, ...FLAGS],
      env: {},
      serialization: "advanced",
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    this.child.stderr?.setEncoding("utf8").on("data", (text) => {
      this.lastWords = (this.lastWords + text).slice(-LAST_WORDS_LENGTH);
    });
    this.ended = new Promise((resolve) => {
      this.child.on("error", resolve).on("close", (code, signal) => resolve(this.whyEnded(signal ?? code)));
    });
    // Claims come before comparisons when the cores are full.
    if (this.child.pid) setPriority(this.child.pid, Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
  }

  get isAlive(): boolean {
    return this.child.connected && !this.child.killed;
  }

  run(job: Job): Promise<Outcome> {
    const { seconds } = this.limits;
    const { child } = this;
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        reject(overLimit(`${seconds} s`));
        void this.stop();
      }, seconds * 1000);
      const fail = (): void => void this.ended.then(reject).finally(() => clearTimeout(timer));
      child.once("disconnect", fail).once("message", (outcome: Outcome) => {
        clearTimeout(timer);
        child.off("disconnect", fail);
        resolve(outcome);
      });
      child.send(job, (error) => error && fail());
    });
  }

  async stop(): Promise<void> {
    this.child.kill("SIGKILL");
    await this.ended;
  }

  private whyEnded(status: string | number | null): Error {
    if (this.lastWords.includes("out of memory")) return overLimit(`${this.limits.mebibytes} MiB of memory`);
    return new Error(`A diff worker ended with ${status}. ${this.lastWords}`);
  }
}

function overLimit(limit: string): Refusal {
  return new Refusal(
    "limit_exceeded",
    `Reading or comparing these documents needs more than the limit of ${limit}. Split them into smaller ones.`,
  );
}
