import type { Command } from "commander";
import { defineCommand, print } from "./output.js";

export function statusCommand(): Command {
  return defineCommand("status", "Show what needs a person, and the backlog at a glance", "specyard status").action(
    (flags) => print(flags, async () => (await import("./status/run.js")).status()),
  );
}
