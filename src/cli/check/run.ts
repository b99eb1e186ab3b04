import { Git } from "../../base/git.js";
import { unique } from "../../base/lists.js";
import { counted, someOf } from "../../base/text.js";
import type { Verdict } from "../../comparison/worker/judge.js";
import { formatResult } from "../../diff/format/index.js";
import type { StandingApproval } from "../../domain/contracts/standing-approvals.js";
import { asProject, hasProjectToken } from "../find-server.js";
import type { Outcome } from "../output.js";
import { HOW_TO_UNSHALLOW, headOf, isShallow, mergeBase } from "../repository/branches.js";
import { documentsAt, requireCommitted } from "../repository/committed.js";
import { repositoryFileAt, repositoryFileOf } from "../repository/read-file.js";
import { REPOSITORY_FILE } from "../repository-file.js";
import { repositorySettings } from "../repository-settings.js";
import { approvalsOf } from "./approvals.js";
import { judgeBranch } from "./judge-branch.js";

export interface CheckFlags {
  base: string;
  branch?: string;
  ticket?: string;
}

type Report = ReturnType<typeof reportOf>;

export async function check(flags: CheckFlags): Promise<Outcome> {
  const git = await Git.around();
  const head = await headOf(git);
  const { tip, base } = await findBase(git, flags.base);
  // The branch's own file can add documents. It can neither take one off the list nor excuse a change.
  const baseFile = await repositoryFileAt(git, tip, flags.base);
  const ownFile = repositoryFileOf(git);
  const ofBase = repositorySettings(baseFile);
  const own = repositorySettings(ownFile);
  const { repository, prefix } = baseFile ? ofBase : own;
  const documents = unique([...ofBase.documents, ...own.documents]);
  if (!baseFile && !ownFile)
    throw new Error(`There is no ${REPOSITORY_FILE} to list the documents. Run specyard init.`);

  const before = documentsAt(base, documents);
  const after = documentsAt(head, documents);
  requireCommitted(
    own.documents.filter((path) => !ofBase.documents.includes(path) && !before.has(path)),
    after,
  );
  const verdicts = judgeBranch({ before, after, documents, prefix, policy: baseFile?.policy });
  const needsServer = verdicts.some(({ fingerprints }) => fingerprints.length > 0) && hasProjectToken();
  const approvals = needsServer ? await approvalsOf(asProject(), git, { ...flags, repository, base }) : [];
  const reports = verdicts.map((verdict) => reportOf(verdict, approvals));

  const unapproved = reports.flatMap((report) => report.unapproved);
  const edited = (await git.paths(["diff", "--name-only", "-z", "HEAD", "--"])).filter((path) => after.has(path));
  const lines = [
    ...reports.flatMap(linesOf),
    ...(edited.length > 0 ? [`Not checked, since they are not committed: the edits to ${someOf(edited)}.`] : []),
    unapproved.length > 0
      ? failure(unapproved)
      : `Passed: ${counted(documents.length, "document")} checked against ${flags.base}.`,
  ];
  return { data: { passed: unapproved.length === 0, base, documents: reports }, lines, failed: unapproved.length > 0 };
}

async function findBase(git: Git, name: string): Promise<{ tip: string; base: string }> {
  const tip = await git.commitOf(name);
  const base = tip && (await mergeBase(git, tip, "HEAD"));
  if (tip && base) return { tip, base };
  const problem = tip
    ? `This clone has no commit that both ${name} and HEAD come from.`
    : `This clone has no ${name}. Fetch it, as with git fetch origin +refs/heads/*:refs/remotes/origin/*.`;
  throw new Error((await isShallow(git)) ? `${problem} It is shallow. ${HOW_TO_UNSHALLOW}` : problem);
}

function reportOf({ comparison, broken, fingerprints, ...result }: Verdict, all: StandingApproval[]) {
  const breaks = new Set(fingerprints);
  const approvals = all.filter(
    ({ path, fingerprints }) => path === result.path && fingerprints.some((each) => breaks.has(each)),
  );
  const approved = new Set(approvals.flatMap((approval) => approval.fingerprints));
  return { ...result, approvals, unapproved: fingerprints.filter((each) => !approved.has(each)) };
}

function linesOf(report: Report): string[] {
  const roots = { before: report.path, after: report.path };
  return [
    ...`${report.path}: ${formatResult(report, "text", { roots, minSeverity: "warning" })}`.trimEnd().split("\n"),
    ...report.approvals.map(({ by, ticketNumber, reason }) => `Approved for #${ticketNumber} by ${by}: ${reason}`),
    "",
  ];
}

function failure(unapproved: string[]): string {
  const nextStep = hasProjectToken()
    ? "Make it compatible, or propose the document for this branch's ticket (specyard push --ticket) and have an admin approve it."
    : "SPECYARD_TOKEN is not set, so no approval was looked for.";
  return `Failed: ${counted(unapproved.length, "change")} may break clients without an approval (${someOf(unapproved)}). ${nextStep}`;
}
