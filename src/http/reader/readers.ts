import { createRequire } from "node:module";
import { Refusal, tooBusy } from "../../base/errors.js";
import { FairQueue } from "../../base/fair-queue.js";
import { LIMITS } from "../../base/limits.js";
import { type InputOf, type OutputOf, WorkerPool } from "../../base/workers/worker-pool.js";
import type { Tasks } from "./tasks.js";

const WAITING_PER_PROJECT = 200;

function turns(slots: number): FairQueue {
  return new FairQueue({
    slots,
    slotsPerProject: 1,
    waitingPerProject: WAITING_PER_PROJECT,
    whenFull: () =>
      tooBusy(`This project already has ${WAITING_PER_PROJECT} large calls waiting. Try again shortly.`, 5),
  });
}

/** The processes that read large bodies and cut large results, which would hold up every project's calls. */
export class Readers {
  private readonly jobs = turns(2);
  private readonly largeCalls = turns(3);
  private readonly pool = new WorkerPool<Tasks>({
    name: "reader",
    program: createRequire(import.meta.url).resolve("#reader"),
    limits: { seconds: LIMITS.comparisonSeconds, mebibytes: LIMITS.comparisonMebibytes },
    overLimit: (limit) =>
      new Refusal(
        "limit_exceeded",
        `This call's body or result needs more than the limit of ${limit}. Use smaller parts.`,
      ),
  });

  get waiting(): number {
    return this.jobs.waiting + this.largeCalls.waiting;
  }

  /** `load` runs when the job's turn has come. */
  run<Name extends keyof Tasks>(
    projectId: string,
    name: Name,
    load: () => InputOf<Tasks[Name]> | Promise<InputOf<Tasks[Name]>>,
  ): Promise<OutputOf<Tasks[Name]>> {
    return this.jobs.run(projectId, async () => this.pool.run(name, await load()));
  }

  /** A large call takes several times its body's size while it runs, so a project runs one at a time. */
  largeCall<T>(projectId: string, call: () => Promise<T>): Promise<T> {
    return this.largeCalls.run(projectId, call);
  }

  close(): Promise<void> {
    return this.pool.close();
  }
}
