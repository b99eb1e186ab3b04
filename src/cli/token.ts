import { Command, Option } from "commander";
import { ROLES } from "../base/vocabulary.js";
import { defineCommand, print } from "./output.js";

const run = () => import("./token/run.js");

const project = (): Option => new Option("--project <id>", "as the operator, for this project");

const HELP = `
These take the project's admin token in SPECYARD_TOKEN, or else the operator's token.

Example:
  specyard token create runner --role ci`;

export function tokenCommand(): Command {
  return new Command("token")
    .description("Create, list and revoke a project's tokens")
    .addHelpText("after", HELP)
    .addCommand(
      defineCommand(
        "create <name>",
        "Make a token, and print it this once",
        "specyard token create runner --role ci",
        "specyard token create recovery --role admin --project prj_8f3k2m9x0q1w7e5r",
      )
        .addOption(new Option("--role <role>", "what it may do").choices(ROLES).default("write"))
        .option("--expires <when>", "a day or a time at which it stops working, as 2027-03-01")
        .addOption(project())
        .action((name: string, flags) => print(flags, async () => (await run()).createToken(name, flags))),
    )
    .addCommand(
      defineCommand("list", "List the project's tokens", "specyard token list")
        .addOption(project())
        .action((flags) => print(flags, async () => (await run()).listTokens(flags))),
    )
    .addCommand(
      defineCommand("revoke <id>", "Stop a token from working", "specyard token revoke tok_8f3k2m9x0q1w7e5r")
        .addOption(project())
        .action((id: string, flags) => print(flags, async () => (await run()).revokeToken(id, flags))),
    );
}
