import { Refusal } from "../../base/errors.js";
import type { Role } from "../../base/vocabulary.js";
import type { DiffWorkers } from "../../comparison/diff-workers.js";
import type { Database } from "../../db/database.js";
import type { Settings } from "../../db/schema/index.js";
import type { Scope } from "../../db/statement.js";
import { type Idempotency, recall, remember } from "./idempotency.js";

/** The token behind a call. */
export interface Caller {
  projectId: string;
  tokenId: string;
  name: string;
  role: Role;
}

export interface Reader extends Scope {
  readonly caller: Caller;
}

export interface Writer extends Reader {
  readonly settings: Settings;
  /** Set by the first event. */
  changed: boolean;
  /**
   * The result of slow work, which must not run while the project is locked. The first time that `key` is asked
   * for, the transaction rolls back, `job` runs, and the transaction starts over with the result at hand. So a
   * commit rests on a result only if `key`, worked out again under the lock, is still the same.
   */
  outside<T>(key: string, job: (tenant: Tenant) => Promise<T>): T;
}

export interface Services {
  database: Database;
  workers: DiffWorkers;
}

class WorkOutside extends Error {
  constructor(
    readonly key: string,
    readonly job: (tenant: Tenant) => Promise<unknown>,
  ) {
    super("The transaction needs a result that is made outside it");
  }
}

const MOST_ROUNDS = 5;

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

  read<T>(work: (tx: Reader) => Promise<T>): Promise<T> {
    const { caller } = this;
    return this.services.database.read(caller.projectId, (scope) => work(Object.assign(scope, { caller })));
  }

  async write<T>(work: (tx: Writer) => Promise<T>): Promise<T> {
    const { caller, idempotency } = this;
    const results = new Map<string, PromiseSettledResult<unknown>>();
    function outside<Result>(key: string, job: (tenant: Tenant) => Promise<Result>): Result {
      const result = results.get(key);
      if (!result) throw new WorkOutside(key, job);
      // A failure is thrown here too, where the use case can say what it means for the call.
      if (result.status === "rejected") throw result.reason;
      return result.value as Result;
    }
    for (let round = 0; round < MOST_ROUNDS; round++) {
      try {
        return await this.services.database.write(caller.projectId, async (scope) => {
          const [settings, earlier] = await Promise.all([scope.locked, idempotency && recall(scope, idempotency)]);
          if (earlier) return earlier.result as T;
          const tx: Writer = Object.assign(scope, { caller, settings, changed: false, outside });
          const result = await work(tx);
          if (idempotency && tx.changed) scope.commitWith(remember(scope, idempotency, result));
          return result;
        });
      } catch (error) {
        if (!(error instanceof WorkOutside)) throw error;
        const [result] = await Promise.allSettled([error.job(this)]);
        results.set(error.key, result);
      }
    }
    throw new Refusal("conflict", "The documents kept changing while they were compared. Make the same call again.");
  }
}
