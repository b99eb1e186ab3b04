import { type Command, Option } from "commander";
import { defineCommand, print } from "./output.js";

const run = () => import("./transfer/run.js");
const markdown = () => import("./transfer/export-markdown.js");

export function exportCommand(): Command {
  return defineCommand(
    "export [specification]",
    "Write the whole project without its tokens, which takes an admin token; or one specification as Markdown",
    "specyard export --output backlog.ndjson",
    "specyard export | gzip > backlog.ndjson.gz",
    'specyard export "Password login" --format markdown --output PLAN.md',
  )
    .option("-o, --output <file>", "write this file, in place of standard output")
    .addOption(
      new Option("--format <format>", "for specyard restore, or for people")
        .choices(["ndjson", "markdown"])
        .default("ndjson"),
    )
    .action(async (specification: string | undefined, flags: { output?: string; format: string; json?: boolean }) => {
      const { output, format } = flags;
      if (format === "markdown") {
        if (output === undefined) await (await markdown()).markdownToStandardOutput(specification);
        else await print(flags, async () => (await markdown()).markdownToFile(specification, output));
      } else if (specification !== undefined) {
        throw new Error(
          "Only --format markdown writes one specification. To name the file of a whole export, give --output.",
        );
      } else if (output === undefined) await (await run()).exportToStandardOutput();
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
