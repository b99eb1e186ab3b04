import type { FastifyRequest } from "fastify";
import type { App } from "../context.js";
import { readBytes } from "./bytes.js";
import { isLight, parseJson, tooHeavy } from "./json.js";

/** Reads a body as JSON whatever its content type, as `curl -d` needs. Routes that take large ones read their own. */
export function readBodiesAsJson(app: App): void {
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", async (request: FastifyRequest) => {
    const bytes = await readBytes(request);
    if (!isLight(bytes)) throw tooHeavy("The request body", "See /api/v1/openapi.json.");
    return parseJson(bytes);
  });
}
