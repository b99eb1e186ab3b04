#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { diffCommand } from "./cli/diff.js";
import { serveCommand } from "./cli/serve.js";
import { VERSION } from "./version.js";

const EXIT_ERROR = 2;

// Each command loads its work when it runs, so that `specyard diff` pays for none of the server.
const COMMANDS = [serveCommand, diffCommand];

function throwInsteadOfExiting(command: Command): void {
  command.exitOverride();
  command.commands.forEach(throwInsteadOfExiting);
}

const program = new Command("specyard")
  .description("One backlog for a team's coding agents, and a gate against breaking API changes.")
  .version(VERSION);
for (const command of COMMANDS) program.addCommand(command());
throwInsteadOfExiting(program);

try {
  await program.parseAsync();
} catch (error) {
  // Commander has printed its own message.
  if (!(error instanceof CommanderError)) console.error(`specyard: ${error instanceof Error ? error.message : error}`);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : EXIT_ERROR;
}
