// The gate at an upload that comes with no ticket.

import { Refusal } from "../../base/errors.js";
import { unique } from "../../base/lists.js";
import { counted, someOf } from "../../base/text.js";
import { roleAllows } from "../../base/vocabulary.js";
import type { FileEntry } from "../../comparison/file-index.js";
import type { InspectedFile } from "../../comparison/worker/tasks.js";
import { recordEvent } from "../core/record-event.js";
import type { Writer } from "../core/tenant.js";
import type { ContractReport } from "../tickets/contract-report.js";
import { locateTicket } from "../tickets/resolve-tickets.js";
import { storeContents } from "../workspace/contents.js";
import { currentFiles, latestRevision, referrersOf } from "../workspace/files.js";
import type { Committed, RevisionSource } from "../workspace/revisions.js";
import { markBehind } from "../workspace/revisions.js";
import { breakingChange } from "./breaking-change.js";
import { guardedAmong } from "./guarded-paths.js";
import { hasBreaks, judgeChanges } from "./judge-changes.js";
import { land } from "./land.js";
import { proposedAmong } from "./proposed-files.js";
import { reportOf } from "./report.js";
import { useApprovals } from "./standing-approvals.js";

export interface DirectUpload extends Pick<RevisionSource, "revertedTo"> {
  changes: FileEntry[];
  fresh: InspectedFile[];
}

/** Set where the upload broke a guarded document, which while the gate is on only a pipeline's or an admin's does. */
export type Landed = Committed & { message?: string; reports?: ContractReport[] };

export async function landUpload(tx: Writer, { changes, fresh, revertedTo }: DirectUpload): Promise<Landed> {
  const { role, principal } = tx.caller;
  const isTrusted = roleAllows(role, "ci");
  if (tx.settings.mergeGate && !isTrusted) await requireOnlyNewFiles(tx, changes);
  const enforced = tx.settings.contractGate && !isTrusted;
  const verdicts = (await judgeChanges(tx, { changes, fresh, enforced })).filter(hasBreaks);
  if (enforced && verdicts.length > 0) {
    throw breakingChange(
      verdicts,
      "A ticket has named this document, so it is guarded, and nothing was stored. Make the change compatible, " +
        "or send it with the ticketId of a ticket that you hold, so that an admin can approve it.",
    );
  }
  await storeContents(tx, fresh);
  if (isTrusted) await noteSynced(tx, changes);
  const comparedWith = await latestRevision(tx);
  const approved = isTrusted && verdicts.length > 0 ? await useApprovals(tx, verdicts) : undefined;
  const [approval] = approved?.values() ?? [];
  const { reports, ...committed } = await land(tx, {
    changes,
    verdicts,
    revertedTo,
    author: principal.name,
    // So that the review of the ticket whose break this is shows it.
    ticket: approval && (await locateTicket(tx, approval.ticketId)),
    reports: verdicts.map((verdict) => {
      const given = approved?.get(verdict.path);
      return reportOf(verdict, {
        needsApproval: false,
        approval: given && { by: given.by, reason: given.reason },
        comparedWith,
      });
    }),
  });
  if (verdicts.length === 0) return committed;
  const message =
    `Stored, but it breaks the clients of ${someOf(verdicts.map(({ path }) => path))}. The tickets that use what broke ` +
    `were told. To undo it, call workspace({operation: "revert", revision: ${comparedWith}}).`;
  return { ...committed, message, reports };
}

/** Under the merge gate the workspace follows the repository. An agent may only add a file that no ticket is about. */
async function requireOnlyNewFiles(tx: Writer, changes: FileEntry[]): Promise<void> {
  const standing = await currentFiles(
    tx,
    changes.map(({ path }) => path),
  );
  const hashes = new Map(standing.map(({ path, hash }) => [path, hash]));
  const changed = changes.filter(({ path, hash }) => hash !== (hashes.get(path) ?? null)).map(({ path }) => path);
  const touched = [...(await referrersOf(tx, changed)).keys()];
  const stored = changed.filter((path) => hashes.get(path));
  const followed = unique([...stored, ...(await guardedAmong(tx, touched)), ...(await proposedAmong(tx, changed))]);
  if (followed.length === 0) return;
  throw new Refusal(
    "forbidden",
    `The merge gate is on, so ${someOf(followed)} changes only when a change to it is merged. Send it with the ticketId ` +
      "of a ticket that you hold. What is on the default branch already comes by specyard sync, with a ci token.",
  );
}

/** The repository's own version has come, whether or not it differs. */
async function noteSynced(tx: Writer, changes: FileEntry[]): Promise<void> {
  const files = await markBehind(
    tx,
    changes.map(({ path }) => path),
    false,
  );
  if (files > 0)
    recordEvent(tx, "workspace.synced", {}, `Brought ${counted(files, "file")} level with the repository`, { files });
}
