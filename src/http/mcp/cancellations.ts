import type { ServerResponse } from "node:http";
import type { FastifyReply } from "fastify";
import { isObject } from "../../tools/core/repair.js";
import type { StopSignals } from "../stop-signals.js";

/**
 * Some clients give a call up with `notifications/cancelled` and leave its connection open. There are no sessions, so
 * the call is known by its credential and id. Two clients that share both stop together, which only ends a wait early.
 */
export class Cancellations {
  private readonly calls = new Map<string, Set<ServerResponse>>();

  constructor(private readonly signals: StopSignals) {}

  /** For each request that arrives. */
  note(messages: unknown[], { request, raw }: FastifyReply): void {
    const keyOf = (id: unknown): string => JSON.stringify([request.headers.authorization, request.params, id]);
    const keys: string[] = [];
    for (const { method, id, params } of messages.filter(isObject)) {
      if (method === "tools/call") keys.push(keyOf(id));
      if (method !== "notifications/cancelled" || !isObject(params)) continue;
      for (const response of this.calls.get(keyOf(params.requestId)) ?? []) this.signals.stop(response);
    }
    if (keys.length === 0 || raw.closed) return;
    for (const key of keys) this.calls.set(key, (this.calls.get(key) ?? new Set()).add(raw));
    raw.once("close", () => {
      for (const key of keys) {
        const responses = this.calls.get(key);
        if (responses?.delete(raw) && responses.size === 0) this.calls.delete(key);
      }
    });
  }
}
