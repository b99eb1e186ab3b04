import pg from "pg";
import { codeOf } from "../faults.js";
import { clientConfig } from "./driver.js";

const ROUNDS = 5;

const TRANSACTION_POOLER =
  "DATABASE_URL leads to a pooler in transaction mode, which loses a session's settings, prepared statements and " +
  "locks. Use the database's direct address, or a pooler in session mode. On Neon, take -pooler out of the host " +
  "name; on Supabase, use port 5432; on PgBouncer, set pool_mode = session.";

const UNKNOWN_AUTHORITY =
  "Download your provider's CA certificate, and add sslmode=verify-full&sslrootcert=/path/to/ca.pem to DATABASE_URL. " +
  "sslmode=no-verify also connects, but does not check who answers.";

const ADVICE = new Map<unknown, string>([
  ["SELF_SIGNED_CERT_IN_CHAIN", UNKNOWN_AUTHORITY],
  ["DEPTH_ZERO_SELF_SIGNED_CERT", UNKNOWN_AUTHORITY],
  ["UNABLE_TO_VERIFY_LEAF_SIGNATURE", UNKNOWN_AUTHORITY],
  ["UNABLE_TO_GET_ISSUER_CERT_LOCALLY", UNKNOWN_AUTHORITY],
  [
    "ERR_TLS_CERT_ALTNAME_INVALID",
    "Use the host name that the certificate has. Or check only its CA, with " +
      "uselibpqcompat=true&sslmode=verify-ca&sslrootcert=/path/to/ca.pem.",
  ],
]);

/** Refuses an address that cannot work, with what to do. It sets and locks nothing, since a pooler would keep that. */
export async function checkAddress(url: string): Promise<void> {
  const config = clientConfig(url);
  const clients: pg.Client[] = [];
  async function connect(): Promise<pg.Client> {
    const client = new pg.Client({ ...config, query_timeout: config.connectionTimeoutMillis });
    // The same error fails the query.
    client.on("error", () => {});
    clients.push(client);
    await client.connect();
    return client;
  }
  const sharesBackends = await Promise.all([connect(), connect()])
    .then(([first, second]) => shareBackends(first, second))
    .catch((error) => {
      throw new Error(`Cannot connect to the database in DATABASE_URL: ${explain(error)}`);
    })
    .finally(() => {
      for (const client of clients) void client.end();
    });
  if (sharesBackends) throw new Error(TRANSACTION_POOLER);
}

/** In transaction mode, one client meets several backends, or two clients meet the same one. */
async function shareBackends(first: pg.Client, second: pg.Client): Promise<boolean> {
  const backendOf = async (client: pg.Client): Promise<unknown> =>
    (await client.query("select pg_backend_pid() as pid")).rows[0].pid;
  // The first asks twice in a row. In strict turns, a pooler that alternates two backends would give each its own.
  const own = await backendOf(first);
  for (let round = 0; round < ROUNDS; round++) {
    if ((await backendOf(first)) !== own || (await backendOf(second)) === own) return true;
  }
  return false;
}

function explain(error: unknown): string {
  const [cause] = error instanceof AggregateError ? error.errors : [error];
  const message = cause instanceof Error ? cause.message : String(cause);
  const advice = /no encryption|SSL.* required|insecure/i.test(message)
    ? "Add sslmode=verify-full to DATABASE_URL."
    : message === "Query read timeout"
      ? "It let us in and ran nothing. If it is a pooler, its pool is full or it cannot reach the database."
      : ADVICE.get(codeOf(cause));
  return advice ? `${message}. ${advice}` : message;
}
