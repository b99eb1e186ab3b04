import { type ChildProcess, fork } from "node:child_process";
import { constants, getPriority, setPriority } from "node:os";
import type { Refusal } from "../errors.js";
import type { Job, Outcome } from "./serve-tasks.js";

/** The stack stays under the 8 MiB that systems give a process. */
const FLAGS = ["--max-semi-space-size=32", "--stack-size=7000"];
const LAST_WORDS_LENGTH = 10_000;

export interface WorkerLimits {
  seconds: number;
  mebibytes: number;
}

export interface WorkerKind {
  /** For the log. */
  name: string;
  /** A built file that calls `serveTasks`. */
  program: string;
  limits: WorkerLimits;
  overLimit(limit: string): Refusal;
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

  constructor(private readonly kind: WorkerKind) {
    this.child = fork(kind.program, {
      execArgv: [`--max-old-space-size=${kind.limits.mebibytes}`, ...FLAGS],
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
    // Claims come before large jobs when the cores are full.
    if (this.child.pid) setPriority(this.child.pid, Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
  }

  get isAlive(): boolean {
    return this.child.connected && !this.child.killed;
  }

  run(job: Job): Promise<Outcome> {
    const { seconds } = this.kind.limits;
    const { child } = this;
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        reject(this.kind.overLimit(`${seconds} s`));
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
    if (this.lastWords.includes("out of memory"))
      return this.kind.overLimit(`${this.kind.limits.mebibytes} MiB of memory`);
    return new Error(`A ${this.kind.name} ended with ${status}. ${this.lastWords}`);
  }
}
