import type { Command } from "commander";
import { defineCommand, print } from "./output.js";

export function callCommand(): Command {
  return defineCommand(
    "call <tool> [json]",
    'Call any tool and print its whole result; "-" reads the arguments from standard input',
    `specyard call search '{"query": "login"}'`,
    "specyard call action_planning_session - < operation.json",
  ).action((tool: string, json: string | undefined, flags) =>
    print(flags, async () => (await import("./call/run.js")).call(tool, json)),
  );
}
