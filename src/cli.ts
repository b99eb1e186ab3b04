#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { VERSION } from "./base/version.js";
import { complain, EXIT_ERROR } from "./cli/output.js";

// Only the command that is asked for is loaded, so that `specyard diff` pays for no other.
const COMMANDS: Record<string, () => Promise<Command>> = {
  serve: async () => (await import("./cli/serve.js")).serveCommand(),
  project: async () => (await import("./cli/project.js")).projectCommand(),
  token: async () => (await import("./cli/token.js")).tokenCommand(),
  connect: async () => (await import("./cli/connect.js")).connectCommand(),
  status: async () => (await import("./cli/status.js")).statusCommand(),
  ticket: async () => (await import("./cli/ticket.js")).ticketCommand(),
  run: async () => (await import("./cli/run.js")).runCommand(),
  call: async () => (await import("./cli/call.js")).callCommand(),
  push: async () => (await import("./cli/push.js")).pushCommand(),
  init: async () => (await import("./cli/init.js")).initCommand(),
  sync: async () => (await import("./cli/sync.js")).syncCommand(),
  check: async () => (await import("./cli/check.js")).checkCommand(),
  diff: async () => (await import("./cli/diff.js")).diffCommand(),
  import: async () => (await import("./cli/import.js")).importCommand(),
  export: async () => (await import("./cli/transfer.js")).exportCommand(),
  restore: async () => (await import("./cli/transfer.js")).restoreCommand(),
};

const HELP = `
Commands talk to the server at SPECYARD_URL with the token in SPECYARD_TOKEN.
They exit 0 for success, 1 for a failed check and 2 for an error.

Example:
  specyard help import`;

function throwInsteadOfExiting(command: Command): void {
  command.exitOverride();
  command.commands.forEach(throwInsteadOfExiting);
}

const program = new Command("specyard")
  .description("One backlog for a team's coding agents, and a gate against breaking API changes.")
  .version(VERSION)
  .addHelpText("after", HELP);
const asked = Object.entries(COMMANDS).filter(([name]) => name === process.argv[2]);
for (const [, load] of asked.length > 0 ? asked : Object.entries(COMMANDS)) program.addCommand(await load());
throwInsteadOfExiting(program);

try {
  await program.parseAsync();
} catch (error) {
  // Commander has printed its own message.
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT_ERROR;
  else process.exitCode = complain(error);
}
