import { Refusal } from "../base/errors.js";
import type { App } from "./context.js";

export class MalformedJson extends Refusal {
  constructor(cause: string) {
    super("invalid_arguments", `The request body is not valid JSON: ${cause}. Send one JSON object, in UTF-8.`);
  }
}

const decoder = new TextDecoder("utf-8", { fatal: true });

/**
 * Reads every body as JSON whatever its content type, as `curl -d` needs. Fastify's own parser would refuse a
 * document with a property named `__proto__`, which `JSON.parse` keeps as plain data.
 */
export function readBodiesAsJson(app: App): void {
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", { parseAs: "buffer" }, async (_request: unknown, body: Buffer): Promise<unknown> => {
    try {
      return body.length === 0 ? undefined : JSON.parse(decoder.decode(body));
    } catch (error) {
      throw new MalformedJson(error instanceof Error ? error.message : String(error));
    }
  });
}
