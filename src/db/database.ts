import { eq } from "drizzle-orm";
import pg from "pg";
import { Refusal, tooBusy } from "../errors.js";
import { FairQueue } from "../fair-queue.js";
import type { Connection, Driver, Queries } from "./driver.js";
import { asRefusalIfTimedOut, ConnectionLost, isWorthRetrying, withoutParameters } from "./faults.js";
import { projects, type Settings } from "./schema/index.js";
import { type Scope, statement } from "./statement.js";

const WAITING_PER_PROJECT = 1000;
const ATTEMPTS = 5;
const BEGIN_READ = "begin isolation level repeatable read read only";
const BEGIN_WRITE = "begin isolation level read committed";

const lockProject = statement()((db, { projectId }) =>
  db.select({ settings: projects.settings }).from(projects).where(eq(projects.id, projectId)).for("no key update"),
);

/** The only way to the data. A tenant's transaction runs under a role that the row policies bind. */
export class Database {
  private readonly connections: FairQueue;
  private readonly writers: FairQueue;

  constructor(private readonly driver: Driver) {
    const whenFull = (): Refusal =>
      tooBusy(`This project already has ${WAITING_PER_PROJECT} calls waiting for the database. Try again shortly.`);
    const shared = { waitingPerProject: WAITING_PER_PROJECT, whenFull };
    const slots = driver.capacity;
    this.connections = new FairQueue({ ...shared, slots, slotsPerProject: Math.ceil(slots * 0.6) });
    // One writer runs and one stands at the lock. The rest wait here, where they hold no connection.
    this.writers = new FairQueue({ ...shared, slots: Number.POSITIVE_INFINITY, slotsPerProject: 2 });
  }

  get kind(): Driver["kind"] {
    return this.driver.kind;
  }

  get waiting(): number {
    return this.connections.waiting + this.writers.waiting;
  }

  /** Sees one snapshot of one project, and waits for no writer. */
  read<T>(projectId: string, work: (scope: Scope) => Promise<T>): Promise<T> {
    return this.asTenant(projectId, BEGIN_READ, async (scope, begun) => (await Promise.all([work(scope), begun]))[0]);
  }

  /**
   * Holds the project's lock, so a project's writes happen one after another on all replicas. That one rule is why
   * claims, counters, cycle checks, gates and the event cursor need no locking of their own.
   */
  write<T>(projectId: string, work: (scope: Scope, settings: Settings) => Promise<T>): Promise<T> {
    return this.writers.run(projectId, () =>
      this.asTenant(projectId, BEGIN_WRITE, async (scope, begun) => {
        const [[project]] = await Promise.all([lockProject(scope, {}), begun]);
        if (!project) throw new Refusal("not_found", "This project does not exist. Ask the operator for another.");
        return work(scope, project.settings);
      }),
    );
  }

  /** Outside the row policies: for finding a token's project, and for the operator. */
  asOwner<T>(work: (db: Queries) => Promise<T>): Promise<T> {
    return this.transact(BEGIN_WRITE, async (connection, begun) => {
      await begun;
      return work(connection.db);
    });
  }

  /** For SQL that cannot run inside a transaction. */
  async run(script: string): Promise<void> {
    const connection = await this.driver.connect();
    await connection.run(script).finally(() => connection.release());
  }

  close(): Promise<void> {
    return this.driver.close();
  }

  private asTenant<T>(
    projectId: string,
    begin: string,
    work: (scope: Scope, begun: Promise<unknown>) => Promise<T>,
  ): Promise<T> {
    const enter = `${begin}; set local role specyard_tenant; set local specyard.project_id = ${pg.escapeLiteral(projectId)}`;
    return this.connections.run(projectId, () =>
      this.transact(enter, async (connection, begun) => {
        let open = true;
        const scope: Scope = {
          projectId,
          // A query left running after a failure must not reach the connection's next tenant.
          get db() {
            if (!open) throw new Error("The transaction has ended");
            return connection.db;
          },
        };
        try {
          return await work(scope, begun);
        } finally {
          open = false;
        }
      }),
    );
  }

  /** `work` starts before `begin` is answered, which saves a round trip; it must await `begun`. */
  private async transact<T>(
    begin: string,
    work: (connection: Connection, begun: Promise<unknown>) => Promise<T>,
  ): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      const connection = await this.driver.connect();
      try {
        const result = await work(connection, connection.run(begin));
        await connection.run("commit");
        connection.release();
        return result;
      } catch (thrown) {
        const error = withoutParameters(thrown);
        const alive = await connection.run("rollback").then(
          () => true,
          () => false,
        );
        connection.release({ broken: !alive });
        if (!alive) throw new ConnectionLost(error);
        if (attempt === ATTEMPTS || !isWorthRetrying(error)) throw asRefusalIfTimedOut(error);
      }
    }
  }
}
