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

export const STATEMENT_SECONDS = 30;

/**
 * Every query here has an index made for it. Without these, a plan made while a table was nearly empty would read
 * the whole table for as long as the connection lives, and the penalty on a scan would then trigger compilation.
 * The default cost of a random read is a spinning disk's.
 */
export const SESSION_SETUP =
  "set enable_seqscan = off; set jit = off; set random_page_cost = 1.1; set timezone = 'UTC'; set datestyle = 'ISO'";

/** The two ways to send a statement over a client. `onQuery` is called before each. */
export function queriesOver(client: pg.Client, onQuery?: () => void): Pick<Connection, "db" | "run"> {
  function beforeQuery(): void {
    onQuery?.();
    // What one turn of the event loop sends goes out in one write, which costs more than a simple query does.
    const { stream } = client.connection;
    if (stream.writableCorked) return;
    stream.cork();
    setImmediate(() => stream.uncork());
  }
  return {
    db: drizzle({ client, casing: "snake_case", logger: { logQuery: beforeQuery } }),
    run(script) {
      beforeQuery();
      return client.query(script);
    },
  };
}
