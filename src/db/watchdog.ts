import pg from "pg";

const CHECK_EVERY_MS = 1000;
const SUSPECT_AFTER_MS = 2000;

const BACKENDS = `select pid, state like 'idle%' and state_change < now() - interval '1 second' as idle
  from pg_stat_activity where usename = session_user`;

interface Watched {
  client: pg.Client;
  pid: number;
  /** When it last heard from the database, for as long as it awaits an answer. */
  silentSince?: number;
}

/**
 * TCP takes a quarter of an hour to notice a database that has gone silent, and a fixed timeout cannot tell one from
 * a slow query. So when a connection hears nothing for a while, this asks about it over a new one.
 */
export class Watchdog {
  private readonly watched = new Set<Watched>();
  private readonly timer = setInterval(() => this.check(), CHECK_EVERY_MS).unref();
  private checking = false;

  constructor(
    private readonly config: pg.ClientConfig,
    private readonly onUnreachable: (cause: unknown) => void,
  ) {}

  /** Returns the function to call whenever the client sends a query. */
  watch(client: pg.Client, pid: number): () => void {
    const entry: Watched = { client, pid };
    this.watched.add(entry);
    client.once("end", () => this.watched.delete(entry));
    client.on("drain", () => {
      entry.silentSince = undefined;
    });
    client.connection.stream.on("data", () => {
      entry.silentSince &&= performance.now();
    });
    return () => {
      entry.silentSince ??= performance.now();
    };
  }

  stop(): void {
    clearInterval(this.timer);
  }

  private async check(): Promise<void> {
    const [known, cutoff] = [[...this.watched], performance.now() - SUSPECT_AFTER_MS];
    const isSilent = ({ silentSince = Infinity }: Watched): boolean => silentSince < cutoff;
    if (this.checking || !known.some(isSilent)) return;
    this.checking = true;
    try {
      const isIdle = await this.backends();
      // A backend that is gone, or that has nothing to do while we wait for it, will never answer.
      for (const entry of known) if (!isIdle.has(entry.pid) || (isIdle.get(entry.pid) && isSilent(entry))) drop(entry);
    } catch (error) {
      // A refusal, such as "too many connections", is an answer.
      if (error instanceof pg.DatabaseError || !known.some(isSilent)) return;
      this.onUnreachable(error);
      known.forEach(drop);
    } finally {
      this.checking = false;
    }
  }

  private async backends(): Promise<Map<number, boolean>> {
    const client = new pg.Client({ ...this.config, query_timeout: this.config.connectionTimeoutMillis });
    // The same error fails the query.
    client.on("error", () => {});
    try {
      await client.connect();
      const { rows } = await client.query<{ pid: number; idle: boolean }>(BACKENDS);
      return new Map(rows.map(({ pid, idle }) => [pid, idle]));
    } finally {
      void client.end();
    }
  }
}

function drop({ client }: Watched): void {
  client.connection.stream.destroy(new Error("The database went silent"));
}
