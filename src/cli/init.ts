import type { Command } from "commander";
import { defineCommand, print } from "./output.js";

export function initCommand(): Command {
  return defineCommand(
    "init",
    "Write this repository's specyard.yaml, and print the CI steps for GitHub Actions and GitLab",
    "specyard init",
  ).action((flags) => print(flags, async () => (await import("./init/run.js")).init()));
}
