import { type Command, Option } from "commander";
import { FORMATS } from "./import/format-names.js";
import { defineCommand, print } from "./output.js";

export function importCommand(): Command {
  return defineCommand(
    "import <file-or-folder>",
    "Make a specification from a plan, a checklist or another tool's backlog; run it again to add what is new",
    "specyard import specs/001-password-login --ready",
    "specyard import .beads/issues.jsonl --ready --keep-closed",
    "specyard import plan.yaml --dry-run",
  )
    .option("--from <format>", `where it cannot tell: ${Object.keys(FORMATS).join(", ")}`)
    .option("--title <title>", "the specification's title, in place of the file's")
    .option("--ready", "let agents start: waive what the source does not have, and run the planning gate")
    .option("--keep-closed", "keep done and cancelled work, as closed history")
    .addOption(new Option("--include-done", "import done and cancelled work as open tickets").conflicts("keepClosed"))
    .option("--source <name>", "the name by which the source is known at the next import, in place of its path")
    .option("--dry-run", "only check the source; needs no server")
    .option("--tag <name>", "Task Master: only this tag, where otherwise each becomes an epic")
    .action((path: string, flags) =>
      print(flags, async () => (await import("./import/run.js")).runImport(path, flags)),
    );
}
