import type { ServerResponse } from "node:http";

/** Tells requests that wait or stream when to stop. */
export class StopSignals {
  private readonly open = new Set<AbortController>();
  private closing = false;

  /** Fires when the caller goes away before its answer has ended, or when the server begins to close. */
  for(response: ServerResponse): AbortSignal {
    if (this.closing || response.closed) return AbortSignal.abort();
    const controller = new AbortController();
    this.open.add(controller);
    response.once("close", () => {
      this.open.delete(controller);
      if (!response.writableEnded) controller.abort();
    });
    return controller.signal;
  }

  close(): void {
    this.closing = true;
    for (const controller of this.open) controller.abort();
  }
}
