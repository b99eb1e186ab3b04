import { MIB } from "../base/limits.js";
import { oneLine } from "../diff/format/report.js";

const BAR_WIDTH = 20;

export type Report = (state: string) => void;

/** Shows the latest state of work that lasts: in place on a terminal, and as an occasional line in a log. */
export async function withProgress<T>(first: string, work: (report: Report) => Promise<T>): Promise<T> {
  const { stderr } = process;
  const started = Date.now();
  const clear = stderr.isTTY ? "\r\x1b[K" : "";
  let state = first;
  function show(): void {
    const line = `${oneLine(state)} (${Math.round((Date.now() - started) / 1000)} s)`;
    stderr.write(stderr.isTTY ? clear + line.slice(0, (stderr.columns || 80) - 1) : `${line}\n`);
  }
  const timer = setInterval(show, stderr.isTTY ? 250 : 5000);
  try {
    return await work((next) => {
      state = next;
    });
  } finally {
    clearInterval(timer);
    stderr.write(clear);
  }
}

export function sizeOf(bytes: number): string {
  return bytes < MIB ? `${Math.ceil(bytes / 1024)} KiB` : `${(bytes / MIB).toFixed(1)} MiB`;
}

/** As "[#####---------------] 2,500 of 10,000". */
export function barOf(done: number, total: number): string {
  const filled = "#".repeat(Math.floor((BAR_WIDTH * done) / Math.max(total, 1)));
  return `[${filled.padEnd(BAR_WIDTH, "-")}] ${done.toLocaleString("en")} of ${total.toLocaleString("en")}`;
}
