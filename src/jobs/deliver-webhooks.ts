import { setTimeout } from "node:timers/promises";
import type { Logger } from "pino";
import type { Database } from "../db/database.js";
import { withoutParameters } from "../db/faults.js";
import { endTurn, takeTurn, type WebhookKey, webhooksBehind } from "../domain/webhooks/queue.js";
import { type Sender, send } from "../domain/webhooks/send.js";

const TICK_MS = 500;
/** Another replica may have stored an event, and then died. */
const LOOK_AT_LEAST_EVERY_MS = 60_000;

/**
 * Gives each webhook that is behind a loop of its own, so that a slow one holds up no other. It asks the database only
 * after a write or when a retry is due. Returns the function that stops it.
 */
export function startDeliveries(database: Database, from: Omit<Sender, "signal">, log: Logger): () => Promise<void> {
  const stopping = new AbortController();
  const running = new Map<string, { done: Promise<void>; stop: AbortController }>();
  let lookedAt = 0;
  let dueAt = 0;
  const report = (error: unknown): void =>
    log.warn(`Delivering webhooks failed, and will be tried again: ${withoutParameters(error)}`);

  async function catchUp(key: WebhookKey, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const turn = await database.asOwner((db) => takeTurn(db, key));
      if (!turn) return;
      const result = turn.notice && (await send(turn.webhook, turn.notice, { ...from, signal }));
      // A try that our own shutdown cut off is not the receiver's failure.
      await database.asOwner((db) => endTurn(db, turn, signal.aborted && !result?.ok ? undefined : result));
      // Passing over a busy project's events can wait for the next tick.
      if (!turn.notice) return;
    }
  }

  function start(key: WebhookKey): void {
    const stop = new AbortController();
    const done = catchUp(key, stop.signal)
      .catch(report)
      .finally(() => {
        running.delete(key.id);
        dueAt = 0;
      });
    running.set(key.id, { done, stop });
  }

  async function look(): Promise<void> {
    // A write is noted just before it commits, so look once more after the last.
    lookedAt = performance.now() - 1000;
    dueAt = performance.now() + LOOK_AT_LEAST_EVERY_MS;
    for (const { dueInMs, ...key } of await database.asOwner(webhooksBehind)) {
      if (running.has(key.id)) continue;
      if (dueInMs <= 0) start(key);
      else dueAt = Math.min(dueAt, performance.now() + dueInMs);
    }
  }

  async function tick(): Promise<void> {
    while (!stopping.signal.aborted) {
      if (performance.now() >= dueAt || database.lastWriteAt >= lookedAt) await look().catch(report);
      // Rejected when the server stops.
      await Promise.allSettled([setTimeout(TICK_MS, undefined, { signal: stopping.signal, ref: false })]);
    }
  }

  const ticking = tick();
  return async () => {
    stopping.abort();
    await ticking;
    for (const { stop } of running.values()) stop.abort();
    await Promise.all([...running.values()].map(({ done }) => done));
  };
}
