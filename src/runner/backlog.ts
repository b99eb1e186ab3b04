import { randomUUID } from "node:crypto";
import type { Page } from "../base/page.js";
import type { Ticket } from "../domain/tickets/ticket.js";
import { messageOf } from "./errors.js";
import { sleep } from "./timing.js";

const LONGEST_WAIT_MS = 5000;
/** How long a call goes on trying after the runner was told to stop. */
const LAST_TRIES_MS = 10_000;
const INTERNAL_ERRORS_BORNE = 5;

/** The REST door, with the runner's token. A refusal is thrown with its code in `details`. */
export interface Door {
  url: string;
  json<Result>(method: string, path: string, body?: object): Promise<Result>;
}

function detailsOf(error: unknown): Record<string, unknown> {
  return error instanceof Error && "details" in error ? { ...Object(error.details) } : {};
}

export function isRefused(error: unknown, ...codes: string[]): boolean {
  return codes.some((code) => code === detailsOf(error).code);
}

/** The session has ended, or its ticket is gone. */
export function isSessionOver(error: unknown): boolean {
  return isRefused(error, "session_superseded", "invalid_state", "already_claimed", "not_found");
}

/** The server, as a runner needs it: a call waits for as long as the server is away. */
export class Backlog {
  private isAway = false;

  constructor(
    private readonly door: Door,
    private readonly stop: AbortSignal,
    private readonly note: (text: string) => void,
  ) {}

  get url(): string {
    return this.door.url;
  }

  read<Result>(tool: string, args: object): Promise<Result> {
    return this.post(`tools/${tool}`, args);
  }

  /** The key makes it safe to send again when the answer was lost. */
  write<Result>(tool: string, args: object): Promise<Result> {
    return this.post(`tools/${tool}`, { ...args, idempotencyKey: randomUUID() });
  }

  ticket(id: string): Promise<Ticket> {
    return this.read("get", { type: "ticket", id });
  }

  async all<Item>(tool: string, args: object): Promise<Item[]> {
    const items: Item[] = [];
    for (let offset: number | undefined = 0; offset !== undefined; ) {
      const page: Page<Item> = await this.read(tool, { ...args, limit: 200, offset });
      items.push(...page.items);
      offset = page.nextOffset;
    }
    return items;
  }

  async post<Result>(route: string, body: object): Promise<Result> {
    let giveUpAt = Number.POSITIVE_INFINITY;
    for (let tries = 1; ; tries++) {
      try {
        const result = await this.door.json<Result>("POST", `/api/v1/${route}`, body);
        if (this.isAway) this.note("The server is back.");
        this.isAway = false;
        return result;
      } catch (error) {
        const isAway = isRefused(error, "unavailable");
        const mayPass =
          isAway ||
          detailsOf(error).retryAfterSeconds !== undefined ||
          (isRefused(error, "internal") && tries < INTERNAL_ERRORS_BORNE);
        if (this.stop.aborted) giveUpAt = Math.min(giveUpAt, Date.now() + LAST_TRIES_MS);
        if (!mayPass || Date.now() > giveUpAt) throw error;
        if (isAway && !this.isAway) this.note(`Waiting for the server. ${messageOf(error)}`);
        this.isAway ||= isAway;
        await sleep(Math.min(LONGEST_WAIT_MS, 250 * tries));
      }
    }
  }
}
