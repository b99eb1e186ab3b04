import type { Command } from "commander";
import { defineCommand, print } from "./output.js";

const run = () => import("./transfer/run.js");

export function exportCommand(): Command {
  return defineCommand(
    "export",
    "Write the whole project, without its tokens; takes an admin token",
    "specyard export --output backlog.ndjson",
    "specyard export | gzip > backlog.ndjson.gz",
  )
    .option("-o, --output <file>", "write this file, in place of standard output")
    .action(async (flags: { output?: string; json?: boolean }) => {
      const { output } = flags;
      if (output === undefined) await (await run()).exportToStandardOutput();
      else await print(flags, async () => (await run()).exportToFile(output));
    });
}

export function restoreCommand(): Command {
  return defineCommand(
    "restore <file>",
    'Make a new project from an export, as the operator; "-" reads standard input',
    "specyard restore backlog.ndjson",
    'gunzip < backlog.ndjson.gz | specyard restore - --name "Payments, a copy"',
  )
    .option("--name <name>", "the new project's name, in place of the exported one")
    .action((file: string, flags) => print(flags, async () => (await run()).restore(file, flags)));
}
