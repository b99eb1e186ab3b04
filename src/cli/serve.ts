import { Command } from "commander";

export function serveCommand(): Command {
  return new Command("serve")
    .description("Run the service. It is configured by environment variables.")
    .addHelpText("after", "\nExample:\n  PORT=8080 specyard serve")
    .action(async () => (await import("./serve/run.js")).serve());
}
