import pg from "pg";
import type { Logger } from "pino";
import { present } from "../../base/errors.js";
import { type Connection, type Driver, queriesOver, SESSION_SETUP, STATEMENT_SECONDS } from "../driver.js";
import { ConnectionLost } from "../faults.js";
import { NotifyRelay } from "./notify-relay.js";
import { Watchdog } from "./watchdog.js";

const CONNECT_WITHIN_MS = 3000;
/** After a failure to connect, calls fail at once for this long, so that a queue of them does not wait in turn. */
const REST_MS = 500;

const TIME_LIMIT = `set statement_timeout = '${STATEMENT_SECONDS}s'`;
/** A frozen replica must not hold a project's lock for ever. */
const IDLE_LIMIT = "set idle_in_transaction_session_timeout = '20s'";
const ABOUT_SESSION = `select pg_backend_pid() as pid, current_setting('transaction_read_only')::boolean as "readOnly"`;

interface Session {
  pid: number;
  readOnly: boolean;
}

/** It let us in and then ran nothing, which is how a pooler in session mode queues a client. */
class NoRoom extends Error {
  constructor(cause: unknown) {
    super(
      `A new connection got no answer (${cause}). If a pooler stands in front and is full, ` +
        "set SPECYARD_DATABASE_CONNECTIONS so that all replicas together fit its pool.",
    );
  }
}

export function clientConfig(url: string): pg.ClientConfig {
  return { connectionString: url, application_name: "specyard", connectionTimeoutMillis: CONNECT_WITHIN_MS };
}

/** The relay, the watchdog and the health check have a connection each, and tenants get most of the rest. */
function shareOut(connections: number): Driver["capacity"] {
  const owners = Math.max(2, Math.floor((connections - 3) / 4));
  return { owners, tenants: connections - 3 - owners };
}

export function openPostgres(url: string, log: Logger, connections = 16): Driver {
  const config = clientConfig(url);
  const capacity = shareOut(connections);
  const pool = new pg.Pool({
    ...config,
    max: capacity.tenants + capacity.owners + 1,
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
    const { pid, readOnly } = await startSession(client).catch((error) => {
      client.release(true);
      throw error instanceof pg.DatabaseError ? error : new NoRoom(error);
    });
    const watched = watchdog.watch(client, pid);
    const { db, run, commitSoon } = queriesOver(client, () => watched.awaitAnswer());
    const connection: Connection = {
      db,
      run,
      commitSoon,
      async withoutTimeLimit(work) {
        await run("set statement_timeout = 0");
        watched.hasTimeLimit = false;
        return work().finally(() => {
          watched.hasTimeLimit = true;
          return run(TIME_LIMIT);
        });
      },
      // A session that began read-only may stay so after the database has recovered, so it is not kept.
      release: (options) => client.release(readOnly || options?.broken),
    };
    known.set(client, connection);
    return connection;
  }

  return {
    kind: "postgres",
    capacity,
    async connect() {
      if (outage && performance.now() < outage.until) throw new ConnectionLost(outage.cause);
      try {
        const client = await pool.connect();
        return known.get(client) ?? (await setUp(client));
      } catch (cause) {
        // A database that has no room for one more connection still serves those that it has.
        if (!(cause instanceof pg.DatabaseError || cause instanceof NoRoom)) rest(cause);
        throw new ConnectionLost(cause);
      }
    },
    openRelay: (events) => new NotifyRelay(config, events, log),
    close: () => pool.end().finally(() => watchdog.stop()),
  };
}

/** The watchdog needs the backend's process id, so these queries have a plain timeout. */
async function startSession(client: pg.PoolClient): Promise<Session> {
  const inTime = (text: string) => ({ text, query_timeout: CONNECT_WITHIN_MS });
  const [, { rows }] = await Promise.all([
    client.query(inTime(`${SESSION_SETUP}; ${TIME_LIMIT}; ${IDLE_LIMIT}`)),
    client.query<Session>(inTime(ABOUT_SESSION)),
  ]);
  return present(rows[0]);
}
