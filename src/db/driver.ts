import type { MigrationConfig } from "drizzle-orm/migrator";
import type { PgDatabase, PgQueryResultHKT } from "drizzle-orm/pg-core";
import type { Relay, RelayEvents } from "./changes.js";

export type Queries = PgDatabase<PgQueryResultHKT>;

/** One connection, held alone until it is released. Statements run in the order sent, without waiting for each other. */
export interface Connection {
  /** The same object for as long as the connection lives, so that statements can be prepared on it. */
  db: Queries;
  /** Runs SQL that has no parameters. */
  run(script: string): Promise<unknown>;
  migrate(config: MigrationConfig): Promise<void>;
  release(options?: { broken: boolean }): void;
}

export interface Driver {
  kind: "postgres" | "embedded";
  /** How many connections tenants may hold at once. */
  capacity: number;
  connect(): Promise<Connection>;
  /** Unset where there can be no other replica. */
  openRelay?: (events: RelayEvents) => Relay;
  close(): Promise<void>;
}

/** Beside the tenants' connections, so that authentication and the operator neither wait for them nor crowd them out. */
export const OWNER_CONNECTIONS = 4;

/**
 * Every query here has an index made for it. Without these, a plan made while a table was nearly empty would read
 * the whole table for as long as the connection lives, and the penalty on a scan would then trigger compilation.
 * The default cost of a random read is a spinning disk's.
 */
export const SESSION_SETUP =
  "set enable_seqscan = off; set jit = off; set random_page_cost = 1.1; set timezone = 'UTC'; set datestyle = 'ISO'";
