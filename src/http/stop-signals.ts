import type { ServerResponse } from "node:http";

/** Tells requests that wait or stream when to stop. */
export class StopSignals {
  private readonly open = new Map<ServerResponse, AbortController>();
  private closing = false;

  /** Fires when the caller goes away before its answer has ended, or when the server begins to close. */
  for(response: ServerResponse): AbortSignal {
    if (this.closing || response.closed) return AbortSignal.abort();
    const known = this.open.get(response);
    if (known) return known.signal;
    const controller = new AbortController();
    this.open.set(response, controller);
    response.once("close", () => {
      this.open.delete(response);
      if (!response.writableEnded) controller.abort();
    });
    return controller.signal;
  }

  /** The caller has said that it no longer waits. */
  stop(response: ServerResponse): void {
    this.open.get(response)?.abort();
  }

  close(): void {
    this.closing = true;
    for (const controller of this.open.values()) controller.abort();
  }
}
