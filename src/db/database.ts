import { eq } from "drizzle-orm";
import pg from "pg";
import { Refusal, tooBusy } from "../base/errors.js";
import { FairQueue } from "../base/fair-queue.js";
import { Changes } from "./changes.js";
import type { Connection, Driver, Queries } from "./driver.js";
import { ConnectionLost, isWorthRetrying, knownFault, ReadOnly, withoutParameters } from "./faults.js";
import { projects, type Settings } from "./schema/index.js";
import { type Scope, statement } from "./statement.js";

const WAITING_PER_PROJECT = 1000;
const ATTEMPTS = 5;
const BEGIN = {
  read: "begin isolation level repeatable read read only",
  write: "begin isolation level read committed",
};

type Mode = keyof typeof BEGIN;

/** Every round trip under a project's lock delays its next writer, so a query may share the first or the last. */
export interface WriteScope extends Scope {
  /** Resolves once the lock is held. A query sent before then still runs after it. */
  readonly locked: Promise<Settings>;
  /** Sends the commit without waiting for this query. If the query fails, so does the transaction. */
  commitWith(query: Promise<unknown>): void;
  /** Set it, and `Database.changes` tells of this transaction once it has committed. */
  changed: boolean;
}

const selectForUpdate = statement()((db, { projectId }) =>
  db.select({ settings: projects.settings }).from(projects).where(eq(projects.id, projectId)).for("no key update"),
);

async function lockProject(scope: Scope): Promise<Settings> {
  const [project] = await selectForUpdate(scope, {});
  if (!project) throw new Refusal("not_found", "This project does not exist. Ask the operator for another.");
  return project.settings;
}

/** The only way to the data. A tenant's transaction runs under a role that the row policies bind. */
export class Database {
  /** When this process last committed a tenant's write, by `performance.now()`. */
  lastWriteAt = Number.NEGATIVE_INFINITY;
  readonly changes: Changes;
  private readonly connections: FairQueue;
  private readonly writers: FairQueue;
  private readonly owners: FairQueue;
  private healthCheck?: Promise<void>;

  constructor(private readonly driver: Driver) {
    this.changes = new Changes(driver.openRelay);
    const whenFull = (): Refusal =>
      tooBusy(`This project already has ${WAITING_PER_PROJECT} calls waiting for the database. Try again shortly.`);
    const shared = { waitingPerProject: WAITING_PER_PROJECT, whenFull };
    const { tenants: slots, owners } = driver.capacity;
    this.connections = new FairQueue({ ...shared, slots, slotsPerProject: Math.ceil(slots * 0.6) });
    // One writer runs and one stands at the lock. The rest wait here, where they hold no connection.
    this.writers = new FairQueue({ ...shared, slots: Number.POSITIVE_INFINITY, slotsPerProject: 2 });
    // Never full, or a flood of wrong tokens would lock out the right ones.
    this.owners = new FairQueue({
      slots: owners,
      slotsPerProject: owners,
      waitingPerProject: Number.POSITIVE_INFINITY,
      whenFull,
    });
  }

  get kind(): Driver["kind"] {
    return this.driver.kind;
  }

  get waiting(): number {
    return this.connections.waiting + this.writers.waiting + this.owners.waiting;
  }

  /** Sees one snapshot of one project, and waits for no writer. */
  read<T>(projectId: string, work: (scope: Scope) => Promise<T>): Promise<T> {
    return this.asTenant(projectId, "read", work);
  }

  /**
   * Holds the project's lock, so a project's writes happen one after another on all replicas. That one rule is why
   * claims, counters, cycle checks, gates and the event cursor need no locking of their own.
   */
  async write<T>(projectId: string, work: (scope: WriteScope) => Promise<T>): Promise<T> {
    this.driver.checkDisk?.();
    let changed = false;
    try {
      return await this.writers.run(projectId, () =>
        this.asTenant(projectId, "write", async (entered) => {
          const scope = Object.assign(entered, { locked: lockProject(entered), changed: false });
          const [, result] = await Promise.all([scope.locked, work(scope)]);
          changed = scope.changed;
          this.lastWriteAt = performance.now();
          return result;
        }),
      );
    } finally {
      // Also after a failed commit, since one whose answer was lost may have been saved.
      if (changed) this.changes.announce(projectId);
    }
  }

  /** Outside the row policies: for finding a token's project, and for the operator. */
  asOwner<T>(work: (db: Queries) => Promise<T>): Promise<T> {
    return this.owners.run("owner", () => this.transact("write", "", (held) => work(held())));
  }

  /** Throws a refusal unless a write could be saved. Anyone may ask, so those who ask at once share one answer. */
  checkHealth(): Promise<void> {
    this.healthCheck ??= this.probe().finally(() => {
      this.healthCheck = undefined;
    });
    return this.healthCheck;
  }

  /** For SQL that cannot run inside a transaction. */
  async run(script: string): Promise<void> {
    const connection = await this.driver.connect();
    await connection.withoutTimeLimit(() => connection.run(script)).finally(() => connection.release());
  }

  /** The server has begun to close. */
  hurry(): void {
    this.driver.hurry?.();
  }

  async close(): Promise<void> {
    await Promise.all([this.changes.close(), this.driver.close()]);
  }

  private async probe(): Promise<void> {
    this.driver.checkDisk?.();
    const connection = await this.driver.connect();
    const fault = await connection.run("show transaction_read_only").then(
      ({ rows }) => rows[0].transaction_read_only === "on" && new ReadOnly(new Error("It takes no writes")),
      (error) => new ConnectionLost(error),
    );
    connection.release({ broken: Boolean(fault) });
    if (fault) throw fault;
  }

  private asTenant<T>(
    projectId: string,
    mode: Mode,
    work: (scope: Omit<WriteScope, "locked" | "changed">) => Promise<T>,
  ): Promise<T> {
    const enter = `set local role specyard_tenant; set local specyard.project_id = ${pg.escapeLiteral(projectId)}`;
    return this.connections.run(projectId, () =>
      this.transact(mode, enter, (held, commitWith) =>
        work({
          projectId,
          commitWith,
          get db() {
            return held();
          },
        }),
      ),
    );
  }

  private async transact<T>(
    mode: Mode,
    enter: string,
    work: (held: () => Queries, commitWith: WriteScope["commitWith"]) => Promise<T>,
  ): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      const connection = await this.driver.connect();
      try {
        const last: Promise<unknown>[] = [];
        const commitWith = (query: Promise<unknown>): void => void last.push(query);
        const result = await inside(connection, `${BEGIN[mode]}; ${enter}`, (held) => work(held, commitWith));
        if (mode === "write") await Promise.all([...last, connection.run("commit")]);
        else connection.commitSoon();
        connection.release();
        return result;
      } catch (thrown) {
        const error = withoutParameters(thrown);
        const alive = await succeeds(connection.run("rollback"));
        const fault = knownFault(error) ?? (alive ? undefined : new ConnectionLost(error));
        // After a failover, only a new connection reaches the new primary.
        connection.release({ broken: !alive || fault instanceof ReadOnly });
        if (fault) throw fault;
        if (attempt === ATTEMPTS || !isWorthRetrying(error)) throw error;
      }
    }
  }
}

/** `work` starts before `begin` is answered, which saves a round trip. If `begin` fails, so does every query after it. */
async function inside<T>(connection: Connection, begin: string, work: (held: () => Queries) => Promise<T>): Promise<T> {
  let open = true;
  // A query left running after a failure must not reach the connection's next tenant.
  function held(): Queries {
    if (!open) throw new Error("The transaction has ended");
    return connection.db;
  }
  try {
    return (await Promise.all([connection.run(begin), (async () => work(held))()]))[1];
  } finally {
    open = false;
  }
}

function succeeds(attempt: Promise<unknown>): Promise<boolean> {
  return attempt.then(
    () => true,
    () => false,
  );
}
