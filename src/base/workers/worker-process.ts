import { type ChildProcess, fork } from "node:child_process";
import { constants, getPriority, setPriority } from "node:os";
import type { Duplex } from "node:stream";
import type { Refusal } from "../errors.js";
import { Channel } from "./channel.js";
import { CHANNEL_DESCRIPTOR, type Job, type Outcome } from "./serve-tasks.js";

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
  private readonly channel: Channel;
  private lastWords = "";

  constructor(private readonly kind: WorkerKind) {
    this.child = fork(kind.program, {
      execArgv: [`--max-old-space-size=${kind.limits.mebibytes}`, ...FLAGS],
      env: {},
      stdio: ["ignore", "ignore", "pipe", "pipe", "ipc"],
    });
    this.channel = new Channel(this.child.stdio[CHANNEL_DESCRIPTOR] as Duplex);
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
    return new Promise((resolve, reject) => {
      this.channel.send(job);
      const timer = setTimeout(() => {
        reject(this.kind.overLimit(`${seconds} s`));
        void this.stop();
      }, seconds * 1000);
      this.channel
        .receive()
        .then(
          (outcome) => resolve(outcome as Outcome),
          () => this.ended.then(reject),
        )
        .finally(() => clearTimeout(timer));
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
