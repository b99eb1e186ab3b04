import swagger from "@fastify/swagger";
import type { FastifySchema } from "fastify";
import { jsonSchemaTransform } from "fastify-type-provider-zod";
import { z } from "zod";
import { VERSION } from "../../base/version.js";
import type { Role } from "../../base/vocabulary.js";
import type { App } from "../context.js";

const error = z.object({ error: z.looseObject({ code: z.string(), message: z.string() }) });
const refusal = { description: "What is wrong, and what to do next", $ref: "Error#" };

/** The operations whose request or answer is bytes, which no schema of the route describes. */
const RAW: Record<string, { takes?: string; gives?: string }> = {
  putFile: { takes: "*/*" },
  getFile: { gives: "text/plain" },
  streamEvents: { gives: "text/event-stream" },
  getMetrics: { gives: "text/plain" },
  exportProject: { gives: "application/x-ndjson" },
  restoreProject: { takes: "application/x-ndjson" },
};

function securityOf(access?: Role | "operator"): Record<string, string[]>[] {
  if (access === undefined) return [];
  return access === "operator" ? [{ operator: [] }] : [{ project: [access] }];
}

/** OpenAPI has no wildcard, so the router's becomes a parameter with a name. */
function withoutWildcard(url: string, { params }: FastifySchema): { url: string; params: unknown } {
  if (!(url.endsWith("*") && params instanceof z.ZodObject)) return { url, params };
  const path = params.shape["*"].describe("The file's path in the workspace. Its slashes need no escaping.");
  return { url: url.replace("*", ":path"), params: z.object({ path }) };
}

/** Describes the routes that are added after it. */
export async function openapiRoute(app: App): Promise<void> {
  const bearer = (description: string) => ({ type: "http", scheme: "bearer", description }) as const;
  const { $schema: _, ...errorSchema } = z.toJSONSchema(error);
  app.addSchema({ $id: "Error", ...errorSchema });
  await app.register(swagger, {
    openapi: {
      openapi: "3.1.0",
      info: { title: "Specyard", version: VERSION, description: "The REST routes. MCP is at POST /mcp." },
      components: {
        securitySchemes: {
          project: bearer("A project token with the role that the operation names, or a higher one"),
          operator: bearer("SPECYARD_ADMIN_TOKEN"),
        },
      },
    },
    refResolver: { buildLocalReference: ({ $id }) => String($id) },
    transform({ schema = {}, ...input }) {
      const security = securityOf(input.route.config?.access);
      const { url, params } = withoutWildcard(input.url, schema);
      const { takes, gives } = RAW[schema.operationId ?? ""] ?? {};
      const { schema: described } = jsonSchemaTransform({
        ...input,
        schema: {
          ...schema,
          ...(takes && { consumes: [takes], body: z.string() }),
          params,
          response: schema.response ?? { 200: gives ? { content: { [gives]: { schema: z.string() } } } : z.unknown() },
        },
      });
      const response = Object.assign({ default: refusal }, described.response);
      return { url, schema: { ...described, security, response } };
    },
  });
  app.get("/api/v1/openapi.json", { schema: { operationId: "getOpenApi", summary: "This description" } }, () =>
    app.swagger(),
  );
}
