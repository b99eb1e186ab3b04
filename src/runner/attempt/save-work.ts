import { existsSync } from "node:fs";
import { commitMessage, spareBranchFor } from "../git/names.js";
import type { Run, TicketName } from "../types.js";
import type { Workplace } from "../workplace.js";

/** Commits what the agent left. From here on, what else appears in the worktree is not work. */
export async function commitWork(place: Workplace, ticket: TicketName): Promise<string> {
  const { worktree, note } = place;
  place.giveBack();
  let commit = await worktree.commitAll(commitMessage(ticket));
  // The agent may have rewritten history. The push must still need no force, and must undo nothing that was merged.
  if (note.unsaved && !(await worktree.git.contains(commit, note.unsaved.follows))) {
    await worktree.catchUp(note.unsaved.base);
    await worktree.commitAll(commitMessage(ticket));
    await worktree.follow(note.unsaved.follows);
    commit = await worktree.head();
  }
  place.rememberWork(commit);
  return commit;
}

/** Pushes whatever work is only here. Gives the branch that took it, if there was any. */
export async function saveWork({ remote }: Run, place: Workplace, ticket: TicketName): Promise<string | undefined> {
  const { unsaved } = place.note;
  let branch = place.note.savedOn;
  if (unsaved && existsSync(place.worktree.folder)) {
    const commit = unsaved.commit ?? (await commitWork(place, ticket));
    const pushTo = async (name: string): Promise<string | undefined> =>
      (await remote.push(place.worktree.git, commit, name)) === "pushed" ? name : undefined;
    if (commit !== unsaved.follows)
      branch = (await pushTo(unsaved.branch)) ?? (await pushTo(spareBranchFor(ticket, commit)));
  }
  place.remember({ unsaved: undefined, savedOn: branch });
  return branch;
}
