// What every command prints: its result on standard output, for people or as JSON, and all else on standard error.

import { Command } from "commander";
import { messageOf } from "../base/errors.js";
import { shortened } from "../base/text.js";
import { isRefused, ServerError } from "../client/server-error.js";
import { oneLine } from "../diff/format/report.js";

const EXIT_FAILED_CHECK = 1;
export const EXIT_ERROR = 2;

export interface Outcome {
  /** What `--json` prints. */
  data: unknown;
  /** What people read. Users' text may stand in a line as it is. */
  lines: string[];
  /** A check that the command ran did not pass. */
  failed?: boolean;
}

/** A command that takes `--json` and ends its help with examples. */
export function defineCommand(usage: string, description: string, ...examples: string[]): Command {
  const [name, ...operands] = usage.split(" ");
  const command = new Command(name).description(description).option("--json", "print JSON, for programs");
  for (const operand of operands) command.argument(operand);
  const help = examples.map((example) => `  ${example}`).join("\n");
  return command.addHelpText("after", `\nExample${examples.length > 1 ? "s" : ""}:\n${help}`);
}

export async function print({ json }: { json?: boolean }, work: () => Promise<Outcome>): Promise<void> {
  try {
    const { data, lines, failed } = await work();
    console.log(json ? JSON.stringify(data, null, 2) : lines.map(oneLine).join("\n"));
    if (failed) process.exitCode = EXIT_FAILED_CHECK;
  } catch (error) {
    const details = error instanceof ServerError ? error.details : {};
    if (json) console.log(JSON.stringify({ error: { ...details, message: messageOf(error) } }, null, 2));
    throw error;
  }
}

/** Says what went wrong, and gives the exit code. Only a failed check, which lists its findings, takes several lines. */
export function complain(error: unknown): number {
  const isFailedCheck = isRefused(error, "gate_failed", "breaking_change");
  const lines = isFailedCheck ? messageOf(error).split("\n") : [unwrapped(messageOf(error))];
  console.error(`specyard: ${lines.map(oneLine).join("\n")}`);
  return isFailedCheck ? EXIT_FAILED_CHECK : EXIT_ERROR;
}

/** A text of several lines as one. */
export function unwrapped(text: string): string {
  return text.replace(/\s*\n\s*/g, " ");
}

export function indented(lines: string[]): string[] {
  return lines.map((line) => line && `  ${line}`);
}

/** Lines under a heading, after a blank line. Without lines there is no heading. */
export function section(heading: string, lines: string[]): string[] {
  return lines.length === 0 ? [] : ["", heading, ...indented(lines)];
}

/** The last line of a list that shows only its first items. */
export function andMore(total: number, shown: number): string[] {
  return total > shown ? [`and ${total - shown} more`] : [];
}

export function labelOf({ ticketNumber, title }: { ticketNumber: number; title: string }): string {
  return `#${ticketNumber} ${shortened(title, 60)}`;
}

export function firstLineOf(text: string): string {
  return shortened(text.split("\n", 1)[0] ?? "", 200);
}

/** Rows in aligned columns. */
export function table(rows: (string | number)[][]): string[] {
  const cells = rows.map((row) => row.map((cell) => oneLine(String(cell))));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  }
  return cells.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}
