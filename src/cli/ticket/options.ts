// The options of `ticket create` and `ticket edit`, keyed by the argument of the `ticket` tool that each one fills.
import { type Command, Option } from "commander";
import { COMPLEXITIES, PRIORITIES } from "../../base/vocabulary.js";

export type Options = Record<string, Option>;

/** What commander has read from the command line. */
export type Flags = { as?: string } & Record<string, unknown>;

function repeatable(flags: string, description: string): Option {
  const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
  return new Option(flags, `${description} (repeatable)`).argParser(collect);
}

const criterion = repeatable("--criterion <text>", "add something that must be true when it is done");
const dependsOn = repeatable("--depends-on <ticket>", "wait for this ticket");
const test = repeatable("--test <command>", "add a command that must pass");
const tag = repeatable("--tag <tag>", "add a tag");

const SHARED: Options = {
  description: new Option("--description <text>", "what to do, and why"),
  priority: new Option("--priority <priority>", "how soon it is wanted").choices(PRIORITIES),
  complexity: new Option("--complexity <size>", "how large it is").choices(COMPLEXITIES),
  estimatedMinutes: new Option("--minutes <number>", "how long it should take"),
  epicId: new Option("--epic <id>", "put it in this epic"),
  notBefore: new Option("--not-before <when>", "a day or a time until which it waits, as 2027-03-01"),
  assignee: new Option("--assignee <name>", "whom it is for"),
  repository: new Option("--repository <name>", "the repository that it changes"),
};

export const CREATE_OPTIONS: Options = {
  ...SHARED,
  acceptanceCriteria: criterion,
  steps: repeatable("--step <text>", "add a step"),
  testCommands: test,
  dependsOn,
  tags: tag,
  discoveredFrom: new Option("--discovered-from <ticket>", "link to this ticket, without waiting for it"),
};

export const EDIT_OPTIONS: Options = {
  title: new Option("--title <title>", "a new title"),
  ...SHARED,
  addCriteria: criterion,
  removeCriteria: repeatable("--remove-criterion <id>", "remove a criterion, by the id that show prints"),
  addTests: test,
  removeTests: repeatable("--remove-test <command>", "remove a command"),
  addDependsOn: dependsOn,
  removeDependsOn: repeatable("--remove-depends-on <ticket>", "stop waiting for this ticket"),
  addTags: tag,
  removeTags: repeatable("--remove-tag <tag>", "remove a tag"),
  clear: repeatable("--clear <field>", "empty description, estimatedMinutes, tags, notBefore, assignee or repository"),
};

export function withOptions(command: Command, options: Options): Command {
  for (const option of Object.values(options)) command.addOption(option);
  return command;
}

/** The tool's arguments for the options that were given. */
export function argumentsFrom(flags: Flags, options: Options): Record<string, unknown> {
  const values = Object.entries(options).map(([argument, option]) => [argument, flags[option.attributeName()]]);
  return Object.fromEntries(values.filter(([, value]) => value !== undefined && value !== ""));
}
