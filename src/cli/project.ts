import { Command } from "commander";
import { defineCommand, print } from "./output.js";

const run = () => import("./project/run.js");

const HELP = `
These are the operator's commands. They take SPECYARD_ADMIN_TOKEN, or find the embedded server's own.

Example:
  specyard project create payments`;

export function projectCommand(): Command {
  return new Command("project")
    .description("Create, list and delete projects")
    .addHelpText("after", HELP)
    .addCommand(
      defineCommand("create <name>", "Make a project, and print its tokens", "specyard project create payments").action(
        (name: string, flags) => print(flags, async () => (await run()).createProject(name)),
      ),
    )
    .addCommand(
      defineCommand("list", "List every project", "specyard project list").action((flags) =>
        print(flags, async () => (await run()).listProjects()),
      ),
    )
    .addCommand(
      defineCommand(
        "delete <id>",
        "Delete a project and all that it holds",
        "specyard project delete prj_8f3k2m9x0q1w7e5r",
      )
        .option("-y, --yes", "do not ask first on a terminal")
        .action((id: string, flags) => print(flags, async () => (await run()).deleteProject(id, flags))),
    );
}
