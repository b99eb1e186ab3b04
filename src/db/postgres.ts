import { drizzle } from "drizzle-orm/node-postgres";
import { migrate } from "drizzle-orm/node-postgres/migrator";
import pg from "pg";
import type { Logger } from "pino";
import { type Connection, type Driver, SESSION_SETUP } from "./driver.js";
import { ConnectionLost } from "./faults.js";

const TENANT_CONNECTIONS = 10;
/** Authentication and health checks never wait behind tenants. */
const SPARE_CONNECTIONS = 2;

/** A frozen replica must not hold a project's lock for ever. */
const TIMEOUTS = "set statement_timeout = '30s'; set idle_in_transaction_session_timeout = '30s'";

export function openPostgres(url: string, log: Logger): Driver {
  const pool = new pg.Pool({
    connectionString: url,
    application_name: "specyard",
    max: TENANT_CONNECTIONS + SPARE_CONNECTIONS,
    pipeline: true,
    keepAlive: true,
    connectionTimeoutMillis: 3000,
    idleTimeoutMillis: 60_000,
  });
  const onError = (error: Error): void => log.warn(`Lost a database connection: ${error.message}`);
  pool.on("error", onError);
  const known = new WeakMap<pg.PoolClient, Connection>();

  async function setUp(client: pg.PoolClient): Promise<Connection> {
    // The pool listens only while a client is idle, and an error that nobody hears ends the process.
    client.on("error", onError);
    const db = drizzle({ client, casing: "snake_case" });
    const connection: Connection = {
      db,
      run: (script) => client.query(script),
      migrate: (config) => migrate(db, config),
      release: (options) => client.release(options?.broken),
    };
    await client.query(`${SESSION_SETUP}; ${TIMEOUTS}`).catch((error) => {
      client.release(true);
      throw error;
    });
    known.set(client, connection);
    return connection;
  }

  return {
    kind: "postgres",
    capacity: TENANT_CONNECTIONS,
    async connect() {
      try {
        const client = await pool.connect();
        return known.get(client) ?? (await setUp(client));
      } catch (cause) {
        throw new ConnectionLost(cause);
      }
    },
    close: () => pool.end(),
  };
}
