#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { VERSION } from "./base/version.js";
import { callCommand } from "./cli/call.js";
import { connectCommand } from "./cli/connect.js";
import { diffCommand } from "./cli/diff.js";
import { importCommand } from "./cli/import.js";
import { complain, EXIT_ERROR } from "./cli/output.js";
import { projectCommand } from "./cli/project.js";
import { pushCommand } from "./cli/push.js";
import { serveCommand } from "./cli/serve.js";
import { statusCommand } from "./cli/status.js";
import { tokenCommand } from "./cli/token.js";
import { exportCommand, restoreCommand } from "./cli/transfer.js";

// Each command loads its work when it runs, so that `specyard diff` pays for none of the server.
const COMMANDS = [
  serveCommand,
  projectCommand,
  tokenCommand,
  connectCommand,
  statusCommand,
  callCommand,
  pushCommand,
  diffCommand,
  importCommand,
  exportCommand,
  restoreCommand,
];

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
for (const command of COMMANDS) program.addCommand(command());
throwInsteadOfExiting(program);

try {
  await program.parseAsync();
} catch (error) {
  // Commander has printed its own message.
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT_ERROR;
  else process.exitCode = complain(error);
}
