// --merge pull-request. The branch is on the remote already. A forge's webhook or `specyard sync` reports the merge.
import { ignoring } from "../../client/server-error.js";
import { withOutput } from "../errors.js";
import { type Finished, inShell } from "../processes/run-program.js";
import { reportCheck } from "../testing.js";
import type { Ending, Run } from "../types.js";
import type { Workplace } from "../workplace.js";
import { PULL_REQUEST_CHECK, type Submission } from "./submission.js";

const COMMAND_MINUTES = 5;
const PULL_REQUEST_URL = /https?:\/\/\S+\/(pulls?|merge_requests|pull-requests|pullrequest)\/\d+/g;

export async function openPullRequest(run: Run, place: Workplace, submission: Submission): Promise<Ending> {
  const { ticket, branch, commit } = submission;
  const command = run.options.pullRequest;
  if (command === undefined) return { result: "waiting", detail: `for a pull request from the branch ${branch}` };

  const { fault, output } = await runOnBranch(run, place, submission, command);
  // Such commands fail where the branch has a pull request, as it does when a ticket has come back.
  const url = output.match(PULL_REQUEST_URL)?.at(-1) ?? ticket.pullRequests.at(-1)?.url;
  if (fault && url === undefined) {
    run.leftToPerson.add(commit);
    const text = withOutput(`The branch ${branch} needs a pull request: the runner's command ${fault}.`, output);
    await run.backlog.write("ticket", { operation: "comment", ticketId: ticket.id, text });
    return { result: "waiting", detail: `for a pull request from the branch ${branch}: the command ${fault}` };
  }
  if (url !== undefined) {
    // The ticket may have been sent back or cancelled meanwhile.
    await run.backlog.write("link_pull_request", { ticketId: ticket.id, url }).catch(ignoring("invalid_state"));
  }
  await reportCheck(run, { ticketId: ticket.id, commit, name: PULL_REQUEST_CHECK, passed: true, url });
  return { result: "waiting", detail: `for the merge of ${url ?? branch}` };
}

/** Such commands look at the current branch, so one is made for that moment, unless the user has one of that name. */
async function runOnBranch(
  run: Run,
  place: Workplace,
  { ticket, branch, commit }: Submission,
  command: string,
): Promise<Finished> {
  const { git } = place.worktree;
  const isOurs = (await git.attempt(["checkout", "--quiet", "--no-track", "-b", branch, commit])).status === 0;
  const env = {
    SPECYARD_BRANCH: branch,
    SPECYARD_BASE_BRANCH: run.remote.defaultBranch,
    SPECYARD_TICKET_ID: ticket.id,
    SPECYARD_TICKET_NUMBER: String(ticket.ticketNumber),
    SPECYARD_TICKET_TITLE: ticket.title,
  };
  try {
    return await place.run(command, { argv: inShell(command), env }, { minutes: COMMAND_MINUTES, signal: run.stop });
  } finally {
    if (isOurs) {
      await git.run(["checkout", "--quiet", "--detach"]);
      await git.attempt(["branch", "--delete", "--force", branch]);
    }
  }
}
