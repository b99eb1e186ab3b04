import type { Command } from "commander";
import { defineCommand, print } from "./output.js";

export function checkCommand(): Command {
  return defineCommand(
    "check",
    "On a pull request: fail if its API documents break clients and no admin has approved that",
    "specyard check --base origin/main",
  )
    .requiredOption("--base <ref>", "what the branch will be merged into")
    .option("--branch <name>", "the branch whose ticket's approvals count (default: the one checked out, or CI's)")
    .option("--ticket <id>", "the ticket whose approvals count, in place of the branch's")
    .action((flags) => print(flags, async () => (await import("./check/run.js")).check(flags)));
}
