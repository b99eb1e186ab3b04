import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { z } from "zod";
import { messageOf } from "../base/errors.js";
import { MAX_PAGE } from "../base/fields.js";
import type { Page } from "../base/page.js";
import { ServerError } from "./server-error.js";

/** Well above the server's own limits on a call. */
const SILENCE_SECONDS = 120;

const refusal = z.object({ error: z.looseObject({ code: z.string(), message: z.string() }) });

export interface Credential {
  token: string;
  /** Where it came from, for when it is refused. */
  source: string;
}

export interface Sending {
  body?: Readable | string;
  /** Wait for as long as the server takes. */
  patient?: boolean;
}

/** A client of the REST API. It uses node:http, since fetch gives up after five minutes and keeps a streamed body in memory. */
export class Server {
  constructor(
    readonly url: string,
    readonly credential: Credential,
  ) {}

  tool<Result>(name: string, args: object): Promise<Result> {
    return this.json("POST", `/api/v1/tools/${encodeURIComponent(name)}`, args);
  }

  /** Every page of a tool that lists. */
  async all<Item>(tool: string, args: object): Promise<Item[]> {
    const items: Item[] = [];
    for (let offset: number | undefined = 0; offset !== undefined; ) {
      const page: Page<Item> = await this.tool(tool, { ...args, offset, limit: MAX_PAGE });
      items.push(...page.items);
      offset = page.nextOffset;
    }
    return items;
  }

  async json<Result>(method: string, path: string, body?: object): Promise<Result> {
    return this.read(await this.send(method, path, { body: body && JSON.stringify(body) }));
  }

  async read<Result>(response: IncomingMessage): Promise<Result> {
    const body = await text(response).catch((error) => this.lost(error));
    try {
      return JSON.parse(body);
    } catch {
      throw this.stranger(response);
    }
  }

  /** Gives a successful response, still unread. */
  async send(method: string, path: string, { body, patient }: Sending = {}): Promise<IncomingMessage> {
    const request = (this.url.startsWith("https:") ? httpsRequest : httpRequest)(this.url + path, {
      method,
      headers: {
        authorization: `Bearer ${this.credential.token}`,
        ...(body && { "content-type": "application/json" }),
      },
    });
    request.setTimeout(patient ? 0 : SILENCE_SECONDS * 1000, () =>
      request.destroy(new Error(`it was silent for ${SILENCE_SECONDS} s`)),
    );
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request.on("response", resolve).on("error", reject);
      if (body instanceof Readable) body.on("error", (error) => request.destroy(error)).pipe(request);
      else request.end(body);
    }).catch((error) => this.lost(error));
    if (Number(response.statusCode) < 300) return response;

    const answer = refusal.safeParse(await this.read(response).finally(() => request.destroy()));
    if (!answer.success) throw this.stranger(response);
    const { message, ...details } = answer.data.error;
    // The server's own advice on this is for MCP clients.
    const unknownToken = `${this.url} refused the token in ${this.credential.source}: it is unknown, revoked or expired.`;
    throw new ServerError(details.code === "unauthorized" ? unknownToken : message, details);
  }

  private lost(error: unknown): never {
    const [cause] = error instanceof AggregateError ? error.errors : [error];
    throw new ServerError(
      `Cannot reach the server at ${this.url} (${messageOf(cause)}). Check that it runs, and SPECYARD_URL.`,
      { code: "unavailable" },
    );
  }

  stranger({ statusCode, headers }: IncomingMessage): ServerError {
    const redirect = headers.location ? `, a redirect to ${headers.location}` : "";
    return new ServerError(
      `${this.url} did not answer as Specyard does (status ${statusCode}${redirect}). Check SPECYARD_URL.`,
      { code: "unavailable" },
    );
  }
}
