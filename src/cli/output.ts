// What every command prints: its result on standard output, for people or as JSON, and all else on standard error.
import { Command } from "commander";
import { oneLine } from "../diff/format/report.js";

export const EXIT_FAILED_CHECK = 1;
export const EXIT_ERROR = 2;

export interface Outcome {
  /** What `--json` prints. */
  data: unknown;
  /** What people read. Users' text may stand in a line as it is. */
  lines: string[];
  /** A check that the command ran did not pass. */
  failed?: boolean;
}

/** A server's refusal, or the failure to get an answer. */
export class CommandError extends Error {
  constructor(
    message: string,
    readonly details: { code: string } & Record<string, unknown>,
  ) {
    super(message);
  }

  get isFailedCheck(): boolean {
    return this.details.code === "gate_failed" || this.details.code === "breaking_change";
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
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
    const details = error instanceof CommandError ? error.details : {};
    if (json) console.log(JSON.stringify({ error: { ...details, message: messageOf(error) } }, null, 2));
    throw error;
  }
}

/** Says what went wrong, and gives the exit code. Only a failed check, which lists its findings, takes several lines. */
export function complain(error: unknown): number {
  const isFailedCheck = error instanceof CommandError && error.isFailedCheck;
  const lines = isFailedCheck ? error.message.split("\n") : [messageOf(error).replace(/\s*\n\s*/g, " ")];
  console.error(`specyard: ${lines.map(oneLine).join("\n")}`);
  return isFailedCheck ? EXIT_FAILED_CHECK : EXIT_ERROR;
}

/** Rows in aligned columns. */
export function table(rows: (string | number)[][], indent = ""): string[] {
  const cells = rows.map((row) => row.map((cell) => oneLine(String(cell))));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  }
  return cells.map(
    (row) =>
      indent +
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join("  ")
        .trimEnd(),
  );
}
