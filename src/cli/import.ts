import type { Command } from "commander";
import { defineCommand, print } from "./output.js";

export function importCommand(): Command {
  return defineCommand(
    "import <file>",
    "Make a new specification from a plan in YAML or JSON, or from a Task Master tasks.json",
    "specyard import plan.yaml --ready",
    "specyard import .taskmaster/tasks/tasks.json --tag master",
  )
    .option("--title <title>", "the specification's title, in place of the file's")
    .option("--ready", "also run the planning gate, so that agents can start if it passes")
    .option("--dry-run", "only check the file; needs no server")
    .option("--tag <name>", "Task Master: only this tag, where otherwise each becomes an epic")
    .option("--include-done", "Task Master: import done and cancelled tasks too, as open tickets")
    .action((file: string, flags) =>
      print(flags, async () => (await import("./import/run.js")).runImport(file, flags)),
    );
}
