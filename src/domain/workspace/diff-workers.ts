import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { LRUCache } from "lru-cache";
import { Piscina } from "piscina";
import { Refusal, tooBusy } from "../../errors.js";
import { FairQueue } from "../../fair-queue.js";
import { LIMITS, MIB } from "../../limits.js";
import { sha256 } from "../ids.js";
import type { Outcome } from "./worker/main.js";
import type { Tasks } from "./worker/tasks.js";

const WAITING_PER_PROJECT = 64;
const CACHE_BYTES = 16 * MIB;
/** At least two, so that one project's longest job always leaves a thread for the others. */
const THREADS = Math.min(8, Math.max(2, availableParallelism() - 1));

export interface WorkerLimits {
  seconds: number;
  mebibytes: number;
}

type Input<Name extends keyof Tasks> = Parameters<Tasks[Name]>[0];
type Output<Name extends keyof Tasks> = ReturnType<Tasks[Name]>;

/** The threads that parse and compare documents. Projects take turns, and each job has a time and a memory limit. */
export class DiffWorkers {
  private readonly pool: Piscina;
  private readonly queue = new FairQueue({
    slots: THREADS,
    slotsPerProject: Math.ceil(THREADS / 2),
    waitingPerProject: WAITING_PER_PROJECT,
    whenFull: () => tooBusy(`This project already has ${WAITING_PER_PROJECT} documents waiting. Try again shortly.`, 5),
  });
  private readonly results = new LRUCache<string, object>({
    maxSize: CACHE_BYTES,
    sizeCalculation: (result) => JSON.stringify(result).length,
  });

  constructor(
    private readonly limits: WorkerLimits = {
      seconds: LIMITS.comparisonSeconds,
      mebibytes: LIMITS.comparisonMebibytes,
    },
  ) {
    this.pool = new Piscina({
      filename: createRequire(import.meta.url).resolve("#diff-worker"),
      minThreads: 0,
      maxThreads: THREADS,
      // A thread that has parsed a large document holds its heap until it ends.
      idleTimeout: 10_000,
      atomics: "disabled",
      // Claims come before comparisons when the cores are full.
      niceIncrement: 10,
      resourceLimits: { maxOldGenerationSizeMb: limits.mebibytes, maxYoungGenerationSizeMb: 96, stackSizeMb: 16 },
    });
    // The job that a dying thread held is rejected, and its caller answers for it.
    this.pool.on("error", () => {});
  }

  get waiting(): number {
    return this.queue.waiting;
  }

  /** `load` runs when the job's turn has come, so that waiting jobs hold no documents. */
  run<Name extends keyof Tasks>(
    projectId: string,
    name: Name,
    load: () => Input<Name> | Promise<Input<Name>>,
  ): Promise<Output<Name>> {
    return this.queue.run(projectId, async () => this.inThread(name, await load()));
  }

  /** As `run`, remembering the result. `identity` must hold the hash of every file read, and the options. */
  async cached<Name extends "compare" | "judge">(
    projectId: string,
    name: Name,
    identity: unknown,
    load: () => Promise<Input<Name>>,
  ): Promise<Output<Name>> {
    const key = sha256(JSON.stringify([projectId, name, identity]));
    const known = (): Output<Name> | undefined => this.results.get(key) as Output<Name> | undefined;
    return (
      known() ??
      this.queue.run(projectId, async () => {
        // The job ahead of this one may have been the same.
        const result = known() ?? (await this.inThread(name, await load()));
        this.results.set(key, result);
        return result;
      })
    );
  }

  close(): Promise<void> {
    return this.pool.destroy();
  }

  private async inThread<Name extends keyof Tasks>(name: Name, input: Input<Name>): Promise<Output<Name>> {
    const { seconds, mebibytes } = this.limits;
    const signal = AbortSignal.timeout(seconds * 1000);
    const outcome: Outcome = await this.pool.run({ name, input }, { signal }).catch((error) => {
      const isOutOfMemory = error?.code === "ERR_WORKER_OUT_OF_MEMORY";
      if (!signal.aborted && !isOutOfMemory) throw error;
      const limit = isOutOfMemory ? `${mebibytes} MiB of memory` : `${seconds} s`;
      throw new Refusal(
        "limit_exceeded",
        `Reading or comparing these documents needs more than the limit of ${limit}. Split them into smaller ones.`,
      );
    });
    if ("result" in outcome) return outcome.result as Output<Name>;
    throw new Refusal(outcome.refusal.code, outcome.refusal.message, outcome.refusal.details);
  }
}
