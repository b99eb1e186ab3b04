import { availableParallelism } from "node:os";
import { LRUCache } from "lru-cache";
import { Refusal, tooBusy } from "../base/errors.js";
import { FairQueue } from "../base/fair-queue.js";
import { sha256 } from "../base/ids.js";
import { LIMITS, MIB } from "../base/limits.js";
import type { Tasks } from "./worker/tasks.js";
import { type WorkerLimits, WorkerProcess } from "./worker-process.js";

const WAITING_PER_PROJECT = 64;
const CACHE_BYTES = 16 * MIB;
/** A worker that has parsed a large document holds its heap until it ends. */
const IDLE_MS = 10_000;
/** At least two, so that one project's longest job always leaves a worker for the others. */
const WORKERS = Math.min(8, Math.max(2, availableParallelism() - 1));

type Input<Name extends keyof Tasks> = Parameters<Tasks[Name]>[0];
type Output<Name extends keyof Tasks> = ReturnType<Tasks[Name]>;

/** The processes that parse and compare documents. Projects take turns, and each job has a time and a memory limit. */
export class DiffWorkers {
  private readonly all = new Set<WorkerProcess>();
  private readonly idle = new Map<WorkerProcess, NodeJS.Timeout>();
  private readonly queue = new FairQueue({
    slots: WORKERS,
    slotsPerProject: Math.ceil(WORKERS / 2),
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
  ) {}

  get waiting(): number {
    return this.queue.waiting;
  }

  /** `load` runs when the job's turn has come, so that waiting jobs hold no documents. */
  run<Name extends keyof Tasks>(
    projectId: string,
    name: Name,
    load: () => Input<Name> | Promise<Input<Name>>,
  ): Promise<Output<Name>> {
    return this.queue.run(projectId, async () => this.inWorker(name, await load()));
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
        const result = known() ?? (await this.inWorker(name, await load()));
        this.results.set(key, result);
        return result;
      })
    );
  }

  async close(): Promise<void> {
    await Promise.all([...this.all].map((worker) => worker.stop()));
  }

  private async inWorker<Name extends keyof Tasks>(name: Name, input: Input<Name>): Promise<Output<Name>> {
    const worker = [...this.idle.keys()].findLast((each) => each.isAlive) ?? this.startWorker();
    this.takeFromIdle(worker);
    const outcome = await worker.run({ name, input });
    this.idle.set(worker, setTimeout(() => worker.stop(), IDLE_MS).unref());
    if ("result" in outcome) return outcome.result as Output<Name>;
    throw new Refusal(outcome.refusal.code, outcome.refusal.message, outcome.refusal.details);
  }

  private startWorker(): WorkerProcess {
    const worker = new WorkerProcess(this.limits);
    this.all.add(worker);
    void worker.ended.then(() => {
      this.takeFromIdle(worker);
      this.all.delete(worker);
    });
    return worker;
  }

  private takeFromIdle(worker: WorkerProcess): void {
    clearTimeout(this.idle.get(worker));
    this.idle.delete(worker);
  }
}
