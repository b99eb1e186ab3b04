// What would fail on every ticket stops the runner before it claims one.
import { spawnSync } from "node:child_process";
import { roleAllows } from "../base/vocabulary.js";
import type { SignedIn } from "../http/routes/sign-in.js";
import { PRESETS } from "./agents/presets.js";
import { refreshDocuments } from "./attempt/documents.js";
import type { Door } from "./backlog.js";
import { messageOf } from "./errors.js";
import { requireGreen } from "./testing.js";
import type { Run, RunOptions } from "./types.js";

/** Gives the project. It is the one call that does not wait for a server that is away. */
export async function requireRole(door: Door): Promise<SignedIn["project"]> {
  const { project, token } = await door.json<SignedIn>("GET", "/api/v1/session");
  if (roleAllows(token.role, "ci")) return project;
  throw new Error(
    `The runner needs a token with the role ci, and SPECYARD_TOKEN has ${token.role}. ` +
      "An admin makes one with specyard token create runner --role ci.",
  );
}

/** A shell command's first word, where that is plainly a program's name. */
function programIn(command: string | undefined): string | undefined {
  return /^\s*([\w./+-]+)(?:\s|$)/.exec(command ?? "")?.[1];
}

/** In a checkout of the default branch, since a command may name one of its scripts. */
function requirePrograms({ agent, merge, pullRequest, setup }: RunOptions, checkout: string): void {
  const programs = [
    "preset" in agent ? agent.preset : programIn(agent.command),
    merge === "push" ? undefined : programIn(pullRequest),
  ];
  for (const program of programs) {
    // The setup may be what puts a program in the checkout.
    if (program === undefined || (setup !== undefined && /^[^/].*\//.test(program))) continue;
    const found = spawnSync(
      "/bin/sh",
      ["-c", 'case $1 in */*) test -x "$1";; *) command -v "$1";; esac', "sh", program],
      { cwd: checkout },
    );
    if (found.status === 0) continue;
    throw new Error(
      `The program ${program} was not found. Install it, or put it on the PATH. A relative path starts in a checkout of the default branch.`,
    );
  }
}

export async function preflight(run: Run, base: string): Promise<void> {
  const { options, backlog, remote, workplaces, reader } = run;
  // Refused for a specification that does not exist.
  const { total } = await backlog.read<{ total: number }>("list", {
    type: "tickets",
    fields: ["id"],
    limit: 1,
    ...scopeOf(options),
  });
  const place = workplaces.open("start");
  try {
    await place.worktree.create(base);
    requirePrograms(options, place.worktree.folder);
    await remote.push(place.worktree.git, base, "specyard/start", "--dry-run", "--no-verify").catch((error) => {
      throw new Error(`The runner cannot push to ${remote.name}. ${messageOf(error)}`);
    });
    await requireGreen(run, base);
    await refreshDocuments(run, place.worktree, await reader.settingsAt(base));
  } finally {
    await place.leave({ keepLog: false });
  }
  for (const warning of warningsOf(options, total)) if (warning) run.observer.note(warning);
}

function scopeOf({ filter: { tags, ...scope } }: RunOptions): object {
  return scope;
}

function warningsOf({ agent, test, filter }: RunOptions, ticketsInScope: number): (string | false)[] {
  return [
    test === undefined && "There is no --test, so only the tickets' own allowed tests are run.",
    "preset" in agent &&
      agent.args.length === 0 &&
      `${agent.preset} may do only what its own settings allow. To let it edit files, add: -- ${PRESETS[agent.preset].toEdit}`,
    filter.repository !== undefined &&
      ticketsInScope === 0 &&
      `No ticket names the repository ${filter.repository}, and the runner takes only those. --any-repository takes all.`,
  ];
}
