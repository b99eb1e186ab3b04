import { type Command, InvalidArgumentError } from "commander";
import { defineCommand, print } from "./output.js";

export function pushCommand(): Command {
  return defineCommand(
    "push <paths...>",
    "Upload API documents, or a folder's, with the files that they reference, as one revision",
    "specyard push api/openapi.yaml",
    "specyard push api --ticket '#42' --session ws_8f3k2m9x0q1w7e5r",
  )
    .option("--ticket <id>", "propose the files for this ticket, which you hold")
    .option("--session <id>", "the work session, where the token has several on the ticket")
    .option("--base-revision <number>", "the revision that the files were merged with", wholeNumber)
    .option("--root <folder>", "the folder that paths in the workspace start from (default: the git repository)")
    .action((paths: string[], flags) => print(flags, async () => (await import("./push/run.js")).push(paths, flags)));
}

function wholeNumber(typed: string): number {
  if (/^\d+$/.test(typed)) return Number(typed);
  throw new InvalidArgumentError("Give a whole number.");
}
