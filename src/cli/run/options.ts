// The runner's options. A flag comes first, then the key `run` in the default branch's specyard.yaml, then a default.
import { z } from "zod";
import { type Agent, PRESET_NAMES } from "../../runner/agents/presets.js";
import { MERGE_MODES, type RunOptions } from "../../runner/types.js";
import { REPOSITORY_FILE, type RepositoryFile } from "../repository-file.js";
import { repositorySettings } from "../repository-settings.js";

const shell = z
  .string("must be a command, as text")
  .trim()
  .min(1, "must not be empty")
  .regex(/^[^\u00a0]*$/, "has a no-break space, as text from a web page may. Type it again");
const yesOrNo = z.boolean("must be true or false");
const texts = z.array(z.union([z.string(), z.number().transform(String)], "must list texts"), "must be a list");
const oneOf = <Name extends string>(names: readonly [Name, ...Name[]]) =>
  z.enum(names, `must be one of ${names.join(", ")}`);

function whole(most: number) {
  const problem = `must be a whole number from 1 to ${most}`;
  return z.coerce.number(problem).int(problem).min(1, problem).max(most, problem);
}

/** A timer holds no more than 24 days. */
const MINUTES_PROBLEM = "must be a number of minutes above 0, and at most 30000";
const minutes = z.coerce.number(MINUTES_PROBLEM).positive(MINUTES_PROBLEM).max(30_000, MINUTES_PROBLEM);

const given = z
  .strictObject(
    {
      agent: oneOf(PRESET_NAMES),
      agentArgs: texts,
      command: shell,
      workers: whole(64),
      setup: shell,
      test: shell,
      allowedTests: texts,
      merge: oneOf(MERGE_MODES),
      pullRequest: shell,
      untilEmpty: yesOrNo,
      maxTickets: whole(1_000_000),
      maxMinutes: minutes,
      ticketMinutes: minutes,
      specification: z.string("must be a specification's id"),
      tags: texts,
      namedOnly: yesOrNo,
      leaseSeconds: whole(3600),
      pauseSeconds: whole(1800),
    },
    "must be a mapping",
  )
  .partial();

export type Given = z.output<typeof given>;

const DEFAULTS = {
  workers: 1,
  merge: "pull-request",
  untilEmpty: false,
  ticketMinutes: 60,
  leaseSeconds: 90,
  pauseSeconds: 60,
} satisfies Given;

export function optionsInFlags(flags: Record<string, unknown>, agentArgs: string[]): Given {
  const { data, error } = given.safeParse({ ...flags, ...(agentArgs.length > 0 && { agentArgs }) });
  if (data)
    return { ...data, ...(data.tags && { tags: data.tags.flatMap((tags) => tags.split(/\s*,\s*/)).filter(Boolean) }) };
  const { path = [], message } = error.issues[0] ?? {};
  throw new Error(`--${String(path[0]).replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)} ${message}.`);
}

export function optionsInFile(file: RepositoryFile | undefined): Given {
  if (!file) return {};
  const { data, error } = given.safeParse(file.values.run ?? {});
  if (data) return data;
  const [issue] = error.issues;
  if (issue?.code === "unrecognized_keys") {
    const [key = ""] = issue.keys;
    throw file.faultAt(
      ["run", key],
      `run has no key ${JSON.stringify(key)}. The valid keys are ${Object.keys(given.shape).join(", ")}.`,
    );
  }
  const keys = ["run", ...(issue?.path.slice(0, 1).map(String) ?? [])];
  throw file.faultAt(keys, `${keys.join(".")} ${issue?.message}.`);
}

function agentOf(flags: Given, file: Given): Agent {
  const { agent, command } = flags.agent || flags.command ? flags : file;
  if (agent && command) throw new Error("Give --agent or --command, not both.");
  if (command && flags.agentArgs)
    throw new Error(
      `${JSON.stringify(flags.agentArgs[0])} is no option. With --command, put the whole command in quotes.`,
    );
  if (command) return { command };
  // The file's arguments are for the file's agent.
  if (agent)
    return { preset: agent, args: flags.agentArgs ?? (agent === (file.agent ?? agent) ? file.agentArgs : []) ?? [] };
  throw new Error('Say what does the work: --agent claude, codex or gemini, or --command "<shell>".');
}

export function runOptions(
  flags: Given,
  file: RepositoryFile | undefined,
  project: { leaseSeconds: number },
): RunOptions {
  const inFile = optionsInFile(file);
  const all = { ...DEFAULTS, ...inFile, ...flags };
  const { agent, agentArgs, command, allowedTests, specification, tags, namedOnly, ...plain } = all;
  const { repository } = repositorySettings(file);
  if (namedOnly && repository === undefined)
    throw new Error(
      `--named-only needs this repository's name. Write it into ${REPOSITORY_FILE} with specyard init, and push that.`,
    );
  return {
    ...plain,
    agent: agentOf(flags, inFile),
    leaseSeconds: Math.min(all.leaseSeconds, project.leaseSeconds),
    filter: {
      specificationId: specification,
      tags: tags?.length ? tags : undefined,
      repository,
      orNoRepository: !namedOnly,
    },
  };
}
