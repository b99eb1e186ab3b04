import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { Services } from "../domain/core/tenant.js";
import type { Readers } from "./reader/readers.js";

export interface Metrics {
  registry: Registry;
  requests: Counter<"route" | "status">;
  toolCalls: Histogram<"tool" | "outcome">;
}

/** No label names a project, so the number of series does not grow with tenants. */
export function createMetrics({ database, workers, readers }: Services & { readers: Readers }): Metrics {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });
  new Gauge({
    name: "specyard_waiting",
    help: "Calls waiting for a database connection, a diff worker or a reader of large calls",
    labelNames: ["queue"],
    registers,
    collect() {
      this.set({ queue: "database" }, database.waiting);
      this.set({ queue: "diff" }, workers.waiting);
      this.set({ queue: "reader" }, readers.waiting);
    },
  });
  return {
    registry,
    requests: new Counter({
      name: "specyard_http_requests_total",
      help: "HTTP requests, by route and status",
      labelNames: ["route", "status"],
      registers,
    }),
    toolCalls: new Histogram({
      name: "specyard_tool_call_seconds",
      help: 'Tool calls, by tool and by outcome: "ok" or the error code',
      labelNames: ["tool", "outcome"],
      buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 30],
      registers,
    }),
  };
}
