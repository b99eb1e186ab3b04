// What would fail on every ticket stops the runner before it claims one.

import { spawnSync } from "node:child_process";
import { messageOf } from "../base/errors.js";
import { PRESETS } from "./agents/presets.js";
import { refreshDocuments } from "./attempt/documents.js";
import { requireGreen } from "./testing.js";
import type { Run, RunOptions } from "./types.js";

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
  await backlog.tool("list", {
    type: "tickets",
    fields: ["id"],
    limit: 1,
    specificationId: options.filter.specificationId,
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
  for (const warning of warningsOf(options)) if (warning) run.observer.note(warning);
}

function warningsOf({ agent, test, merge, pullRequest }: RunOptions): (string | false)[] {
  return [
    test === undefined && "There is no --test, so only the tickets' own allowed tests are run.",
    "preset" in agent &&
      agent.args.length === 0 &&
      `${agent.preset} may do only what its own settings allow. To let it edit files, add: -- ${PRESETS[agent.preset].toEdit}`,
    merge === "pull-request" &&
      pullRequest === undefined &&
      "Branches are only pushed. --pull-request opens a pull request for each, and --merge push merges them.",
  ];
}
