import { messageOf } from "../../base/errors.js";
import { isRefused } from "../../client/server-error.js";
import { SESSION_OVER } from "../backlog.js";
import { sleep } from "../timing.js";
import type { Run } from "../types.js";

/** Also how soon the runner notices that a ticket was cancelled or taken away. */
const RENEW_EVERY_MS = 3000;

export interface Held {
  ticketId: string;
  sessionId: string;
}

export interface Lease {
  /** Fires, with the server's refusal, when the session has ended, and also when the runner stops. */
  signal: AbortSignal;
  /** Stops renewing. */
  end(): void;
}

export function keepLease({ backlog, options, observer, stop }: Run, held: Held): Lease {
  const lost = new AbortController();
  const ended = new AbortController();
  const onStop = (): void => lost.abort(stop.reason);
  stop.addEventListener("abort", onStop, { signal: ended.signal });
  if (stop.aborted) onStop();

  async function renew(): Promise<void> {
    for (;;) {
      await sleep(Math.min(RENEW_EVERY_MS, (options.leaseSeconds * 1000) / 3), ended.signal);
      if (ended.signal.aborted) return;
      try {
        await backlog.post("work-sessions/renew", held);
      } catch (error) {
        if (isRefused(error, ...SESSION_OVER, "unauthorized")) return lost.abort(error);
        observer.note(`A lease could not be renewed. ${messageOf(error)}`);
      }
    }
  }
  void renew();
  return { signal: lost.signal, end: () => ended.abort() };
}
