import { Argument, type Command } from "commander";
import { CLIENT_NAMES, type ClientName } from "../base/clients.js";
import { defineCommand, print } from "./output.js";

export function connectCommand(): Command {
  return defineCommand(
    "connect",
    "Print an MCP client's configuration, which never holds the token",
    "specyard connect cursor",
    "SPECYARD_URL=https://specyard.example.com specyard connect claude --write",
  )
    .addArgument(new Argument("<client>", "which client").choices(CLIENT_NAMES))
    .option("--write", "merge it into the client's file in this folder, keeping what is there")
    .action((client: ClientName, flags) =>
      print(flags, async () => (await import("./connect/run.js")).connect(client, flags)),
    );
}
