import { setTimeout } from "node:timers/promises";
import { nanoid } from "nanoid";
import pg from "pg";
import type { Logger } from "pino";
import type { Relay, RelayEvents } from "../changes.js";

const CHANNEL = "specyard_changes";
const NOTIFY = `select pg_notify('${CHANNEL}', $1 || ' ' || id) from unnest($2::text[]) as id`;

/** Changes that come within this time go out together. */
const GATHER_MS = 25;
/** A connection that only listens would never notice that it has gone silent. */
const CHECK_EVERY_MS = 3000;
const RETRY_AFTER_MS = 500;

/**
 * LISTEN and NOTIFY, on one connection of their own. A NOTIFY takes a lock on the whole cluster until its commit is
 * on disk, so it is never sent from a tenant's transaction.
 */
export class NotifyRelay implements Relay {
  private readonly replicaId = nanoid();
  private readonly unsent = new Set<string>();
  private client?: pg.Client;
  private wanted = false;
  private closed = false;
  private failing = false;
  private working?: Promise<void>;
  private readonly timer = setInterval(() => this.wanted && this.start(), CHECK_EVERY_MS).unref();

  constructor(
    private readonly config: pg.ClientConfig,
    private readonly events: RelayEvents,
    private readonly log: Logger,
  ) {}

  send(projectId: string): void {
    this.unsent.add(projectId);
    this.start();
  }

  setListening(wanted: boolean): void {
    this.wanted = wanted;
    if (wanted && !this.client) this.start();
  }

  async close(): Promise<void> {
    this.closed = true;
    clearInterval(this.timer);
    await this.working;
    this.disconnect();
  }

  private start(): void {
    if (!this.closed) this.working ??= this.work();
  }

  private async work(): Promise<void> {
    let mayRetry = true;
    do {
      const projectIds = [...this.unsent];
      this.unsent.clear();
      try {
        // With no ids, this only shows that the connection is alive.
        await (this.client ?? (await this.connect())).query(NOTIFY, [this.replicaId, projectIds]);
        this.failing = false;
        await setTimeout(GATHER_MS);
      } catch (error) {
        if (!this.failing) this.log.warn(`Cannot exchange changes with other replicas, and will try again: ${error}`);
        this.failing = true;
        for (const projectId of projectIds) this.unsent.add(projectId);
        this.disconnect();
        mayRetry = !this.closed;
        if (mayRetry) await setTimeout(RETRY_AFTER_MS);
      }
    } while (mayRetry && (this.unsent.size > 0 || (this.wanted && !this.client && !this.closed)));
    this.working = undefined;
  }

  private async connect(): Promise<pg.Client> {
    const client = new pg.Client({ ...this.config, query_timeout: this.config.connectionTimeoutMillis });
    this.client = client;
    client.on("error", () => {
      if (this.client !== client) return;
      this.disconnect();
      if (this.wanted) this.start();
    });
    client.on("notification", ({ payload = "" }) => {
      const [replicaId, projectId] = payload.split(" ");
      if (replicaId !== this.replicaId && projectId) this.events.onChange(projectId);
    });
    await client.connect();
    await client.query(`listen ${CHANNEL}`);
    this.events.onListening();
    return client;
  }

  private disconnect(): void {
    const { client } = this;
    this.client = undefined;
    // A silent database would never answer the goodbye.
    void client?.end();
    client?.connection.stream.destroy();
  }
}
