import { randomUUID } from "node:crypto";
import { messageOf } from "../base/errors.js";
import { Server } from "../client/server.js";
import { isRefused, ServerError } from "../client/server-error.js";
import type { Ticket } from "../domain/tickets/ticket.js";
import { sleep } from "./timing.js";

const LONGEST_WAIT_MS = 5000;
/** How long a call goes on trying after the runner was told to stop. */
const LAST_TRIES_MS = 10_000;
const TRIES_AFTER_INTERNAL_ERROR = 5;

/** The refusals which say that a session has ended, or that its ticket is gone. */
export const SESSION_OVER = ["session_superseded", "invalid_state", "already_claimed", "not_found"];

function isWorthRetrying(error: unknown, tries: number): boolean {
  if (!(error instanceof ServerError)) return false;
  const { code, retryAfterSeconds } = error.details;
  if (code === "unavailable" || retryAfterSeconds !== undefined) return true;
  return code === "internal" && tries < TRIES_AFTER_INTERNAL_ERROR;
}

/** The server, as a runner needs it: a call waits for as long as the server is away. */
export class Backlog extends Server {
  private isAway = false;

  constructor(
    { url, credential }: Server,
    private readonly stop: AbortSignal,
    private readonly note: (text: string) => void,
  ) {
    super(url, credential);
  }

  /** Calls a tool that changes something. The key makes it safe to send again when the answer was lost. */
  write<Result>(tool: string, args: object): Promise<Result> {
    return this.tool(tool, { ...args, idempotencyKey: randomUUID() });
  }

  post<Result>(route: string, body: object): Promise<Result> {
    return this.json("POST", `/api/v1/${route}`, body);
  }

  ticket(id: string): Promise<Ticket> {
    return this.tool("get", { type: "ticket", id });
  }

  override async json<Result>(method: string, path: string, body?: object): Promise<Result> {
    let giveUpAt = Number.POSITIVE_INFINITY;
    for (let tries = 1; ; tries++) {
      try {
        const result = await super.json<Result>(method, path, body);
        if (this.isAway) this.note("The server is back.");
        this.isAway = false;
        return result;
      } catch (error) {
        if (this.stop.aborted) giveUpAt = Math.min(giveUpAt, Date.now() + LAST_TRIES_MS);
        if (!isWorthRetrying(error, tries) || Date.now() > giveUpAt) throw error;
        if (isRefused(error, "unavailable") && !this.isAway) {
          this.note(`Waiting for the server. ${messageOf(error)}`);
          this.isAway = true;
        }
        await sleep(Math.min(LONGEST_WAIT_MS, 250 * tries));
      }
    }
  }
}
