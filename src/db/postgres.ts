import { drizzle } from "drizzle-orm/node-postgres";
import { migrate } from "drizzle-orm/node-postgres/migrator";
import pg from "pg";
import type { Logger } from "pino";
import { present } from "../base/errors.js";
import { type Connection, type Driver, OWNER_CONNECTIONS, SESSION_SETUP } from "./driver.js";
import { ConnectionLost } from "./faults.js";
import { NotifyRelay } from "./notify-relay.js";
import { Watchdog } from "./watchdog.js";

const TENANT_CONNECTIONS = 10;
const HEALTH_CONNECTIONS = 1;
const CONNECT_WITHIN_MS = 3000;
/** After a failure to connect, calls fail at once for this long, so that a queue of them does not wait in turn. */
const REST_MS = 500;

/** A frozen replica must not hold a project's lock for ever. */
const TIMEOUTS = "set statement_timeout = '30s'; set idle_in_transaction_session_timeout = '20s'";

export function openPostgres(url: string, log: Logger): Driver {
  const config = { connectionString: url, application_name: "specyard", connectionTimeoutMillis: CONNECT_WITHIN_MS };
  const pool = new pg.Pool({
    ...config,
    max: TENANT_CONNECTIONS + OWNER_CONNECTIONS + HEALTH_CONNECTIONS,
    pipeline: true,
    keepAlive: true,
    idleTimeoutMillis: 60_000,
  });
  // Each client reports its own errors. The pool repeats those of idle ones, and one that nobody hears ends the process.
  pool.on("error", () => {});
  const known = new WeakMap<pg.PoolClient, Connection>();

  let outage: { cause: unknown; until: number } | undefined;
  function rest(cause: unknown): void {
    outage = { cause, until: performance.now() + REST_MS };
  }
  const watchdog = new Watchdog(config, rest);

  async function setUp(client: pg.PoolClient): Promise<Connection> {
    client.on("error", (error) => log.warn(`Lost a database connection: ${error.message}`));
    const pid = await startSession(client).catch((error) => {
      client.release(true);
      throw error;
    });
    const awaitAnswer = watchdog.watch(client, pid);
    function beforeQuery(): void {
      awaitAnswer();
      // What one turn of the event loop sends goes out in one write, which costs more than a simple query does.
      const { stream } = client.connection;
      if (stream.writableCorked) return;
      stream.cork();
      setImmediate(() => stream.uncork());
    }
    const db = drizzle({ client, casing: "snake_case", logger: { logQuery: beforeQuery } });
    const connection: Connection = {
      db,
      run(script) {
        beforeQuery();
        return client.query(script);
      },
      migrate: (config) => migrate(db, config),
      release: (options) => client.release(options?.broken),
    };
    known.set(client, connection);
    return connection;
  }

  return {
    kind: "postgres",
    capacity: TENANT_CONNECTIONS,
    async connect() {
      if (outage && performance.now() < outage.until) throw new ConnectionLost(outage.cause);
      try {
        const client = await pool.connect();
        return known.get(client) ?? (await setUp(client));
      } catch (cause) {
        // A database that refuses one more connection still serves those that it has.
        if (!(cause instanceof pg.DatabaseError)) rest(cause);
        throw new ConnectionLost(cause);
      }
    },
    openRelay: (events) => new NotifyRelay(config, events, log),
    close: () => pool.end().finally(() => watchdog.stop()),
  };
}

/** Returns the backend's process id. The watchdog needs that, so these queries have a plain timeout. */
async function startSession(client: pg.PoolClient): Promise<number> {
  const inTime = (text: string) => ({ text, query_timeout: CONNECT_WITHIN_MS });
  const [, { rows }] = await Promise.all([
    client.query(inTime(`${SESSION_SETUP}; ${TIMEOUTS}`)),
    client.query<{ pid: number }>(inTime("select pg_backend_pid() as pid")),
  ]);
  return present(rows[0]).pid;
}
