import { drizzle, type NodePgDatabase } from "drizzle-orm/node-postgres";
import type pg from "pg";
import type { Relay, RelayEvents } from "./changes.js";

export type Queries = NodePgDatabase;

/** One connection, held alone until it is released. Statements run in the order sent, without waiting for each other. */
export interface Connection {
  /** The same object for as long as the connection lives, so that statements can be prepared on it. */
  db: Queries;
  /** Runs SQL that has no parameters. */
  run(script: string): Promise<pg.QueryResult>;
  /** Ends a read. The commit goes out with the next statement, which saves a round trip, or soon by itself. */
  commitSoon(): void;
  /** Lets the statements of `work` take longer than `STATEMENT_SECONDS`. */
  withoutTimeLimit<T>(work: () => Promise<T>): Promise<T>;
  release(options?: { broken: boolean }): void;
}

export interface Driver {
  kind: "postgres" | "embedded";
  /** How many connections may be held at once. Owners have their own, so that authentication waits for no tenant. */
  capacity: { tenants: number; owners: number };
  connect(): Promise<Connection>;
  /** Unset where there can be no other replica. */
  openRelay?: (events: RelayEvents) => Relay;
  /** Throws a refusal if the disk has no room for a write. Unset where the disk is not ours to see. */
  checkDisk?(): void;
  /** The server is closing, and a slow query must not hold that up. */
  hurry?(): void;
  close(): Promise<void>;
}

const COMMIT_WITHIN_MS = 20;

export const STATEMENT_SECONDS = 30;

/**
 * Every query here has an index made for it. Without these, a plan made while a table was nearly empty would read
 * the whole table for as long as the connection lives, and the penalty on a scan would then trigger compilation.
 * The default cost of a random read is a spinning disk's. Left to choose, Postgres plans a prepared statement on every
 * call once its tables have grown, which costs several times more than running it. Parallel workers take longer to start
 * than a query here takes to run, and they would use other projects' cores.
 */
export const SESSION_SETUP =
  "set enable_seqscan = off; set jit = off; set random_page_cost = 1.1; set timezone = 'UTC'; set datestyle = 'ISO'; " +
  "set plan_cache_mode = force_generic_plan; set max_parallel_workers_per_gather = 0";

/** The ways to send a statement over a client. `onQuery` is called before each. */
export function queriesOver(client: pg.Client, onQuery?: () => void): Pick<Connection, "db" | "run" | "commitSoon"> {
  let commitDue: NodeJS.Timeout | undefined;
  let plansOnce = true;
  /** If it fails, so does what follows it, or the connection is lost and the driver has said so. */
  const sendAhead = (script: string): void => void client.query(script).catch(() => {});

  function beforeQuery(): void {
    onQuery?.();
    // What one turn of the event loop sends goes out in one write, which costs more than a simple query does.
    const { stream } = client.connection;
    if (!stream.writableCorked) {
      stream.cork();
      setImmediate(() => stream.uncork());
    }
    if (!commitDue) return;
    clearTimeout(commitDue);
    commitDue = undefined;
    sendAhead("commit");
  }

  /** A prepared statement keeps one plan. Any other is planned for its values. */
  function query(config: pg.QueryConfig, values: unknown[]): Promise<pg.QueryResult> {
    beforeQuery();
    if (values.length > 0 && plansOnce !== Boolean(config.name)) {
      plansOnce = !plansOnce;
      sendAhead(`set local plan_cache_mode = ${plansOnce ? "force_generic_plan" : "auto"}`);
    }
    return client.query(config, values);
  }

  return {
    // `query` is all that drizzle calls on a client.
    db: drizzle({ client: { query } as pg.Client, casing: "snake_case" }),
    run(script) {
      beforeQuery();
      // Transactions begin and end here, and `set local` ends with them.
      plansOnce = true;
      return client.query(script);
    },
    commitSoon() {
      commitDue = setTimeout(beforeQuery, COMMIT_WITHIN_MS);
    },
  };
}
