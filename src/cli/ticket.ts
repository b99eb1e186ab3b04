import { Command, Option } from "commander";
import { TICKET_STATUSES } from "../base/vocabulary.js";
import { defineCommand, print } from "./output.js";
import { CREATE_OPTIONS, EDIT_OPTIONS, withOptions } from "./ticket/options.js";

const change = () => import("./ticket/change.js");
const read = () => import("./ticket/read.js");

const HELP = `
Name a ticket by its number, as 42, or by its id. A shell takes a bare #42 for a comment.

Example:
  specyard ticket create "Fix the typo"`;

/** A command that changes a ticket in a person's name. */
function changing(usage: string, description: string, ...examples: string[]): Command {
  return defineCommand(usage, description, ...examples).option("--as <name>", "your name, in place of your user name");
}

export function ticketCommand(): Command {
  const commands = [
    withOptions(
      changing(
        "create <title>",
        "File a ticket, in the inbox unless you name an epic",
        'specyard ticket create "Fix the typo"',
        'specyard ticket create "Limit logins" --priority high --criterion "The sixth try gets 429" --depends-on 3',
      ),
      CREATE_OPTIONS,
    ).action((title: string, flags) => print(flags, async () => (await change()).create(title, flags))),
    defineCommand("list", "List the open tickets", "specyard ticket list --status done cancelled")
      .addOption(new Option("--status <status...>", "those with these statuses instead").choices(TICKET_STATUSES))
      .action((flags) => print(flags, async () => (await read()).list(flags))),
    defineCommand("show <ticket>", "Show a ticket with its thread", "specyard ticket show 7").action(
      (ticket: string, flags) => print(flags, async () => (await read()).show(ticket)),
    ),
    withOptions(
      changing("edit <ticket>", "Change an open ticket", "specyard ticket edit 7 --priority critical --depends-on 3"),
      EDIT_OPTIONS,
    ).action((ticket: string, flags) => print(flags, async () => (await change()).edit(ticket, flags))),
    changing(
      "split <ticket> [titles...]",
      "Replace a ticket with smaller ones",
      'specyard ticket split 7 "Count failures" "Answer 429"',
      "specyard ticket split 7 --parts parts.yaml",
    )
      .option("--parts <file>", "in place of titles: a YAML or JSON list of tickets, as in a plan")
      .action((ticket: string, titles: string[], flags) =>
        print(flags, async () => (await change()).split(ticket, titles, flags)),
      ),
    changing(
      "cancel <ticket> <reason>",
      "Close a ticket that is not needed",
      'specyard ticket cancel 7 "The gateway does this already"',
    ).action((ticket: string, reason: string, flags) =>
      print(flags, async () => (await change()).cancel(ticket, reason, flags)),
    ),
    changing(
      "reopen <ticket> <reason>",
      "Send a done, merging or cancelled ticket back to work",
      'specyard ticket reopen 7 "Its test fails on main"',
    ).action((ticket: string, reason: string, flags) =>
      print(flags, async () => (await change()).reopen(ticket, reason, flags)),
    ),
    changing(
      "comment <ticket> <text>",
      "Write in a ticket's thread; an agent that holds it is told",
      'specyard ticket comment 7 "Use the limiter in src/http"',
    ).action((ticket: string, text: string, flags) =>
      print(flags, async () => (await change()).comment(ticket, text, flags)),
    ),
    changing("answer <ticket> <text>", "Answer a blocked ticket, and unblock it", 'specyard ticket answer 7 "30 days"')
      .option("--question <id>", "only if this is still the open question")
      .action((ticket: string, text: string, flags) =>
        print(flags, async () => (await change()).answer(ticket, text, flags)),
      ),
    defineCommand(
      "approve <ticket> <reason>",
      "As an admin, let the ticket's breaking API change through",
      'specyard ticket approve 7 "No client reads this field"',
    ).action((ticket: string, reason: string, flags) =>
      print(flags, async () => (await change()).decide("approve", ticket, reason)),
    ),
    defineCommand(
      "decline <ticket> <reason>",
      "As an admin, refuse the ticket's breaking API change",
      'specyard ticket decline 7 "The mobile app reads this field"',
    ).action((ticket: string, reason: string, flags) =>
      print(flags, async () => (await change()).decide("decline", ticket, reason)),
    ),
  ];
  const ticket = new Command("ticket").description("File, read and change tickets").addHelpText("after", HELP);
  for (const command of commands) ticket.addCommand(command);
  return ticket;
}
