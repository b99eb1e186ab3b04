import { oneLine } from "../../diff/format/report.js";
import { durationOf } from "../../runner/timing.js";
import type { Observer, TicketName } from "../../runner/types.js";
import { firstLineOf, labelOf, unwrapped } from "../output.js";

interface Terminal {
  isTTY?: boolean;
  columns?: number;
  rows?: number;
  write(text: string): unknown;
}

/** What happens scrolls by. On a terminal, a line for each worker stays below it. */
export function display(workers: number, terminal: Terminal = process.stderr): Observer & { close(): void } {
  const doing = new Map<number, { ticket: TicketName; step: string; since: number }>();
  let linesShown = 0;

  function lineOf(worker: number): string {
    const now = doing.get(worker);
    const state = now ? `${labelOf(now.ticket)}: ${now.step} (${durationOf(Date.now() - now.since)})` : "idle";
    return oneLine(`worker ${worker}  ${state}`);
  }
  function draw(above = "", count = Math.min(workers, (terminal.rows || 24) - 1)): void {
    if (!terminal.isTTY) return void terminal.write(above);
    const lines = Array.from({ length: count }, (_, index) => `${lineOf(index + 1)}\n`).join("");
    // Wrapping is off for these lines, so that each takes one row whatever its width.
    terminal.write(`${linesShown > 0 ? `\x1b[${linesShown}A` : ""}\r\x1b[J${above}\x1b[?7l${lines}\x1b[?7h`);
    linesShown = count;
  }
  const note = (text: string): void => draw(`${new Date().toTimeString().slice(0, 8)} ${oneLine(unwrapped(text))}\n`);
  const timer = terminal.isTTY ? setInterval(draw, 1000) : undefined;

  return {
    note,
    working(worker, now) {
      const before = doing.get(worker);
      if (now) doing.set(worker, { ...now, since: before?.since ?? Date.now() });
      else doing.delete(worker);
      if (terminal.isTTY) draw();
      else if (now && !before) note(`${labelOf(now.ticket)}: started by worker ${worker}`);
    },
    ended(outcome) {
      const continues = outcome.result === "merged" || outcome.result === "waiting";
      note(`${labelOf(outcome)}: ${outcome.result}${continues ? "" : "."} ${firstLineOf(outcome.detail)}`);
    },
    close() {
      clearInterval(timer);
      draw("", 0);
    },
  };
}
