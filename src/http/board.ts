import { fileURLToPath } from "node:url";
import serveStatic from "@fastify/static";
import { Refusal } from "../base/errors.js";
import type { App } from "./context.js";

/** The same folder whether this file runs from src/ or dist/. */
const ROOT = fileURLToPath(new URL("../../dist/board", import.meta.url));
const NOT_A_PAGE = /^\/(api|assets|mcp|\.well-known)(\/|$)/;
const NAMED_BY_CONTENT = /[/\\]board[/\\]assets[/\\][^/\\]+$/;

/** The board's files, and its page at every address that is no route, since each view has its own URL. */
export async function boardRoutes(app: App): Promise<void> {
  await app.register(serveStatic, {
    root: ROOT,
    schemaHide: true,
    // The build leaves a Brotli and a gzip copy beside each file.
    preCompressed: true,
    cacheControl: false,
    setHeaders(response, path) {
      response.setHeader("vary", "accept-encoding");
      response.setHeader("cache-control", NAMED_BY_CONTENT.test(path) ? "max-age=31536000, immutable" : "no-cache");
    },
  });
  // OAuth's discovery names this page, so it is there for a client that asks for no HTML too.
  app.get("/oauth/authorize", { schema: { hide: true } }, (_, reply) => reply.sendFile("index.html"));
  app.setNotFoundHandler((request, reply) => {
    const wantsPage = request.method === "GET" && request.headers.accept?.includes("text/html");
    if (wantsPage && !NOT_A_PAGE.test(request.url)) return reply.sendFile("index.html");
    throw new Refusal(
      "not_found",
      "There is no such route. MCP is at POST /mcp, and /api/v1/openapi.json lists the rest.",
    );
  });
}
