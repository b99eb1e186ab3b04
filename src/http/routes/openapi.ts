import swagger from "@fastify/swagger";
import { jsonSchemaTransform } from "fastify-type-provider-zod";
import { z } from "zod";
import { VERSION } from "../../version.js";
import type { App } from "../context.js";

const error = z
  .object({ error: z.looseObject({ code: z.string(), message: z.string() }) })
  .describe("What is wrong, and what to do next");

/** Describes the routes that are added after it. */
export async function openapiRoute(app: App): Promise<void> {
  const bearer = (description: string) => ({ type: "http", scheme: "bearer", description }) as const;
  await app.register(swagger, {
    openapi: {
      openapi: "3.1.0",
      info: { title: "Specyard", version: VERSION },
      components: { securitySchemes: { project: bearer("A project token"), operator: bearer("SPECYARD_ADMIN_TOKEN") } },
    },
    transform({ schema = {}, ...input }) {
      const { access } = input.route.config ?? {};
      const security = access === undefined ? [] : [{ [access === "operator" ? access : "project"]: [] }];
      const response = { ...(schema.response ?? { 200: z.unknown() }), default: error };
      return jsonSchemaTransform({ ...input, schema: { ...schema, security, response } });
    },
  });
  app.get("/api/v1/openapi.json", { schema: { operationId: "getOpenApi", summary: "This description" } }, () =>
    app.swagger(),
  );
}
