import { createHash } from "node:crypto";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { LRUCache } from "lru-cache";
import { Refusal, tooBusy } from "../base/errors.js";
import { FairQueue } from "../base/fair-queue.js";
import { giveWay } from "../base/give-way.js";
import { LIMITS, MIB } from "../base/limits.js";
import { type InputOf, type OutputOf, WorkerPool } from "../base/workers/worker-pool.js";
import type { WorkerLimits } from "../base/workers/worker-process.js";
import type { Tasks } from "./worker/tasks.js";

const WAITING_PER_PROJECT = 64;
const HASHED_AT_ONCE = MIB;
const CACHE_BYTES = 16 * MIB;
/** At least two, so that one project's longest job always leaves a worker for the others. */
const WORKERS = Math.min(8, Math.max(2, availableParallelism() - 1));

type Input<Name extends keyof Tasks> = InputOf<Tasks[Name]>;
type Output<Name extends keyof Tasks> = OutputOf<Tasks[Name]>;

/** The processes that parse and compare documents. Projects take turns, and each job has a time and a memory limit. */
export class DiffWorkers {
  private readonly pool: WorkerPool<Tasks>;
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
    limits: WorkerLimits = {
      seconds: LIMITS.comparisonSeconds,
      mebibytes: LIMITS.comparisonMebibytes,
    },
  ) {
    const program = createRequire(import.meta.url).resolve("#diff-worker");
    this.pool = new WorkerPool({ name: "diff worker", program, limits, overLimit });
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
    return this.queue.run(projectId, async () => this.pool.run(name, await load()));
  }

  /** As `run`, remembering the result. `identity` must hold the hash of every file read, and the options. */
  async cached<Name extends "compare" | "compareRevisions" | "judge">(
    projectId: string,
    name: Name,
    identity: unknown,
    load: () => Promise<Input<Name>>,
  ): Promise<Output<Name>> {
    const key = await keyOf([projectId, name, identity]);
    const known = (): Output<Name> | undefined => this.results.get(key) as Output<Name> | undefined;
    return (
      known() ??
      this.queue.run(projectId, async () => {
        // The job ahead of this one may have been the same.
        const result = known() ?? (await this.pool.run(name, await load()));
        this.results.set(key, result as object);
        return result;
      })
    );
  }

  close(): Promise<void> {
    return this.pool.close();
  }
}

/** An identity may hold megabytes of inline text, which is hashed a piece at a time. */
async function keyOf(identity: unknown): Promise<string> {
  const texts: string[] = [];
  const outline = JSON.stringify(identity, (_, value) =>
    typeof value === "string" && value.length > HASHED_AT_ONCE
      ? { text: texts.push(value), length: value.length }
      : value,
  );
  const hash = createHash("sha256").update(outline);
  for (const text of texts) {
    for (let at = 0; at < text.length; at += HASHED_AT_ONCE) {
      hash.update(text.slice(at, at + HASHED_AT_ONCE), "utf16le");
      await giveWay();
    }
  }
  return hash.digest("hex");
}

function overLimit(limit: string): Refusal {
  return new Refusal(
    "limit_exceeded",
    `Reading or comparing these documents needs more than the limit of ${limit}. Split them into smaller ones.`,
  );
}
