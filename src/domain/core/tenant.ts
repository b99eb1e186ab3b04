import { Refusal } from "../../base/errors.js";
import type { DiffWorkers } from "../../comparison/diff-workers.js";
import type { Database } from "../../db/database.js";
import type { Settings } from "../../db/schema/index.js";
import type { Scope } from "../../db/statement.js";
import type { Caller } from "./caller.js";
import { serverIn } from "./caller.js";
import type { Idempotency } from "./idempotency.js";
import { recall, remember } from "./idempotency.js";
import type { NewEvent, Outbox } from "./record-event.js";
import { storeEvents } from "./record-event.js";
import type { Waiters } from "./waiters.js";

export interface Reader extends Scope {
  readonly caller: Caller;
}

type Job<T> = (tenant: Tenant) => Promise<T>;

export interface Writer extends Reader, Outbox {
  readonly settings: Settings;
  /**
   * The result of slow work, which must not run while the project is locked. The first time that `key` is asked
   * for, the transaction rolls back, `job` runs, and the transaction starts over with the result at hand. So a
   * commit rests on a result only if `key`, worked out again under the lock, is still the same.
   */
  outside<T>(key: string, job: Job<T>): T;
  /** What to do once this has committed, before the call answers. It must be safe to leave undone. */
  readonly afterCommit: Set<Job<void>>;
}

export interface Services {
  database: Database;
  workers: DiffWorkers;
  waiters: Waiters;
}

class WorkOutside extends Error {
  constructor(
    readonly key: string,
    readonly job: Job<unknown>,
  ) {
    super("The transaction needs a result that is made outside it");
  }
}

const MOST_ROUNDS = 6;

/** One call's way into its project. */
export class Tenant {
  constructor(
    private readonly services: Services,
    readonly caller: Caller,
    private readonly idempotency?: Idempotency,
  ) {}

  get workers(): DiffWorkers {
    return this.services.workers;
  }

  get waiters(): Waiters {
    return this.services.waiters;
  }

  /** The same project, for what the server does by itself. */
  asServer(): Tenant {
    return new Tenant(this.services, serverIn(this.caller.projectId));
  }

  read<T>(work: (tx: Reader) => Promise<T>): Promise<T> {
    const { caller } = this;
    return this.services.database.read(caller.projectId, (scope) => work(Object.assign(scope, { caller })));
  }

  async write<T>(work: (tx: Writer) => Promise<T>): Promise<T> {
    const results = new Map<string, PromiseSettledResult<unknown>>();
    function outside<Result>(key: string, job: Job<Result>): Result {
      const result = results.get(key);
      if (!result) throw new WorkOutside(key, job);
      // A failure is thrown here too, where the use case can say what it means for the call.
      if (result.status === "rejected") throw result.reason;
      return result.value as Result;
    }
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const afterCommit = new Set<Job<void>>();
      try {
        const result = await this.transact(work, { outside, afterCommit });
        // The change is saved, so a failure here must not be reported as its own.
        await Promise.allSettled([...afterCommit].map((job) => job(this)));
        return result;
      } catch (error) {
        if (!(error instanceof WorkOutside)) throw error;
        const [result] = await Promise.allSettled([error.job(this)]);
        results.set(error.key, result);
      }
    }
    throw new Refusal("conflict", "The documents kept changing while they were compared. Make the same call again.");
  }

  private transact<T>(work: (tx: Writer) => Promise<T>, hooks: Pick<Writer, "outside" | "afterCommit">): Promise<T> {
    const { caller, idempotency } = this;
    return this.services.database.write(caller.projectId, async (scope) => {
      const [settings, earlier] = await Promise.all([scope.locked, idempotency && recall(scope, idempotency)]);
      if (earlier) return earlier.result as T;
      const events: NewEvent[] = [];
      const result = await work(Object.assign(scope, { caller, settings, events, ...hooks }));
      scope.changed = events.length > 0;
      if (scope.changed) scope.commitWith(storeEvents(scope, events));
      if (scope.changed && idempotency) scope.commitWith(remember(scope, idempotency, result));
      return result;
    });
  }
}
