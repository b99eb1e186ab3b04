import type { Ticket } from "../domain/tickets/ticket.js";
import { durationOf } from "./timing.js";

/** So many attempts in a row that fail at once, on more than one ticket, are taken for the agent's fault. */
const SUSPICIOUS = 3;
const LONGEST_PAUSE_MS = 30 * 60_000;

/** Keeps the runner from going through the backlog while something other than the tickets is wrong. */
export class Brake {
  /** Since an attempt last worked. While it is above zero, one ticket is tried at a time. */
  pauses = 0;
  private until = 0;
  private streak: string[] = [];

  constructor(
    private readonly firstPauseMs: number,
    private readonly note: (text: string) => void,
  ) {}

  get pausedForMs(): number {
    return Math.max(0, this.until - Date.now());
  }

  /** Each pause is twice as long as the last. */
  pause(reason: string): void {
    if (this.pausedForMs > 0) return;
    const ms = Math.min(LONGEST_PAUSE_MS, this.firstPauseMs * 2 ** this.pauses++);
    this.until = Date.now() + ms;
    this.note(`Paused for ${durationOf(ms)}, then one ticket is tried. ${reason}`);
  }

  release(): void {
    [this.pauses, this.until, this.streak] = [0, 0, []];
  }

  /** The agent failed at once, with nothing done. Gives whether that uses up one of the ticket's attempts. */
  blames({ id, failures }: Pick<Ticket, "id" | "failures">, reason: string): boolean {
    this.streak.push(id);
    if (this.streak.length < SUSPICIOUS || new Set(this.streak).size === 1) return true;
    const isTryAfterPause = this.pauses > 0 && this.pausedForMs === 0;
    this.pause(`The agent fails at once on every ticket. ${reason}`);
    // A first failure puts the ticket behind its peers, so the next try is on another.
    return isTryAfterPause && failures === 0;
  }
}
