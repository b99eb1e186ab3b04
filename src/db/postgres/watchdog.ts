import pg from "pg";
import { STATEMENT_SECONDS } from "../driver.js";

const CHECK_EVERY_MS = 1000;
const SUSPECT_AFTER_MS = 2000;
/** By then a database that is alive has ended the statement itself. */
const OVERDUE_AFTER_MS = (STATEMENT_SECONDS + 10) * 1000;

const BACKENDS = `select pid, state like 'idle%' and state_change < now() - interval '1 second' as idle
  from pg_stat_activity where usename = session_user`;

interface Watched {
  client: pg.Client;
  pid: number;
  /** When it last heard from the database, for as long as it awaits an answer. */
  silentSince?: number;
  hasTimeLimit: boolean;
  /** To be called whenever the client sends a query. */
  awaitAnswer(): void;
}

/**
 * TCP takes a quarter of an hour to notice a database that has gone silent, and a fixed timeout cannot tell one from
 * a slow query. So when a connection hears nothing for a while, this asks about it over a new one.
 */
export class Watchdog {
  private readonly watched = new Set<Watched>();
  private readonly timer = setInterval(() => this.check(), CHECK_EVERY_MS).unref();
  private checking = false;
  private lastHeardAt = 0;

  constructor(
    private readonly config: pg.ClientConfig,
    private readonly onUnreachable: (cause: unknown) => void,
  ) {}

  watch(client: pg.Client, pid: number): Pick<Watched, "hasTimeLimit" | "awaitAnswer"> {
    const awaitAnswer = (): void => {
      entry.silentSince ??= performance.now();
    };
    const entry: Watched = { client, pid, hasTimeLimit: true, awaitAnswer };
    this.watched.add(entry);
    client.once("end", () => this.watched.delete(entry));
    client.on("drain", () => {
      entry.silentSince = undefined;
    });
    client.connection.stream.on("data", () => {
      this.lastHeardAt = performance.now();
      entry.silentSince &&= this.lastHeardAt;
    });
    return entry;
  }

  stop(): void {
    clearInterval(this.timer);
  }

  private async check(): Promise<void> {
    const known = [...this.watched];
    const now = performance.now();
    const silentFor = ({ silentSince = now }: Watched): number => now - silentSince;
    const isSilent = (entry: Watched): boolean => silentFor(entry) > SUSPECT_AFTER_MS;
    for (const entry of known) if (entry.hasTimeLimit && silentFor(entry) > OVERDUE_AFTER_MS) drop(entry);
    if (this.checking || !known.some(isSilent)) return;
    this.checking = true;
    try {
      const isIdle = await this.backends();
      if (!isIdle) return;
      // A backend that is gone, or that has nothing to do while we wait for it, will never answer.
      for (const entry of known) if (!isIdle.has(entry.pid) || (isIdle.get(entry.pid) && isSilent(entry))) drop(entry);
    } catch (error) {
      // A refusal, such as "too many connections", is an answer. So is one on any other connection.
      if (error instanceof pg.DatabaseError || this.lastHeardAt > now || !known.some(isSilent)) return;
      this.onUnreachable(error);
      known.forEach(drop);
    } finally {
      this.checking = false;
    }
  }

  /** Throws if no connection can be made. A full pooler makes one and runs nothing, and then nothing is known. */
  private async backends(): Promise<Map<number, boolean> | undefined> {
    const client = new pg.Client({ ...this.config, query_timeout: this.config.connectionTimeoutMillis });
    // The same error fails the query.
    client.on("error", () => {});
    try {
      await client.connect();
      return await client.query<{ pid: number; idle: boolean }>(BACKENDS).then(
        ({ rows }) => new Map(rows.map(({ pid, idle }) => [pid, idle])),
        () => undefined,
      );
    } finally {
      void client.end();
    }
  }
}

function drop({ client }: Watched): void {
  client.connection.stream.destroy(new Error("The database went silent"));
}
