import { setTimeout } from "node:timers/promises";
import { z } from "zod";
import { Refusal } from "../../base/errors.js";
import type { App, Context } from "../context.js";

/** The embedded database has one connection, so an answer may wait behind a long call. */
const READY_WITHIN_MS = { postgres: 2000, embedded: 30_000 };

const response = { 200: z.object({ status: z.literal("ok") }) };

export function healthRoutes(app: App, { database }: Context): void {
  app.get("/healthz", { schema: { operationId: "getHealth", summary: "The process is alive", response } }, () => ({
    status: "ok" as const,
  }));
  // The server listens only once it has migrated, so what is left to ask is whether the database takes writes.
  app.get(
    "/readyz",
    { schema: { operationId: "getReadiness", summary: "The database answers and takes writes", response } },
    async () => {
      const tooLate = setTimeout(READY_WITHIN_MS[database.kind], "late", { ref: false });
      if ((await Promise.race([database.checkHealth(), tooLate])) !== "late") return { status: "ok" as const };
      throw new Refusal("unavailable", "The database is not answering.");
    },
  );
}
