import type { Command } from "commander";
import { defineCommand, print } from "./output.js";

export function syncCommand(): Command {
  return defineCommand(
    "sync",
    "On the default branch: report the tickets that are merged, and upload the API documents",
    "specyard sync",
  )
    .option("--default-branch <name>", "the branch that work is merged into (default: origin's, else main or master)")
    .action((flags) => print(flags, async () => (await import("./sync/run.js")).sync(flags)));
}
