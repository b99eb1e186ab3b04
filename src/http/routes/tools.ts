import { z } from "zod";
import type { App, Context } from "../context.js";
import { runTool } from "../run-tool.js";

export function toolRoutes(app: App, context: Context): void {
  app.post(
    "/api/v1/tools/:name",
    {
      config: { access: "read" },
      schema: {
        operationId: "callTool",
        summary: "Call a tool: its arguments in, its whole result out",
        params: z.object({ name: z.string() }),
        body: z.unknown(),
      },
    },
    async (request, reply) => {
      const { value, page } = await runTool(context, reply, request.params.name, request.body);
      // A bare array has no place for it.
      if (page?.nextOffset !== undefined) reply.header("specyard-next-offset", page.nextOffset);
      return reply.type("application/json").send(JSON.stringify(value));
    },
  );
}
