import { z } from "zod";
import { LIMITS } from "../../base/limits.js";
import { ReadAhead } from "../../tools/read-ahead.js";
import { takeBytes, withRawBodies } from "../bodies/bytes.js";
import { isLight, parseJson } from "../bodies/json.js";
import { type App, type Context, callerOf } from "../context.js";
import { sendJson } from "../results.js";
import { runTool } from "../run-tool.js";

export function toolRoutes(app: App, context: Context): void {
  const { readers } = context;
  withRawBodies(app, (scope) =>
    scope.post(
      "/api/v1/tools/:name",
      {
        config: { access: "read" },
        bodyLimit: LIMITS.callBytes,
        schema: {
          operationId: "callTool",
          summary: "Call a tool: its arguments in, its whole result out",
          params: z.object({ name: z.string() }),
          body: z.unknown(),
        },
      },
      async (request, reply) => {
        const { projectId, role } = callerOf(request);
        const { name } = request.params;
        const bytes = takeBytes(request);
        const result = await (isLight(bytes)
          ? runTool(context, reply, name, parseJson(bytes))
          : readers.largeCall(projectId, async () => {
              const read = await readers.run(projectId, "readToolCall", () => ({ bytes, role, name }));
              return runTool(context, reply, name, new ReadAhead(read));
            }));
        // A bare array has no place for it.
        if (result.page?.nextOffset !== undefined) reply.header("specyard-next-offset", result.page.nextOffset);
        await sendJson(context, reply, result);
        return reply;
      },
    ),
  );
}
