// The gate's two doors: a ticket's completion, and an upload that comes with no ticket.

import { Refusal } from "../../base/errors.js";
import { someOf } from "../../base/text.js";
import type { FileEntry } from "../../comparison/file-index.js";
import type { InspectedFile } from "../../comparison/worker/tasks.js";
import type { Writer } from "../core/tenant.js";
import type { ContractReport } from "../tickets/contract-report.js";
import type { TicketRow } from "../tickets/ticket.js";
import { requireUnchangedSince } from "../workspace/conflicts.js";
import { storeContents } from "../workspace/contents.js";
import { latestRevision } from "../workspace/files.js";
import type { Committed, RevisionSource } from "../workspace/revisions.js";
import type { Assessment } from "./assess.js";
import { assess } from "./assess.js";
import { breakingChange } from "./breaking-change.js";
import { hasBreaks, judgeChanges } from "./judge-changes.js";
import { land } from "./land.js";
import type { ProposedFile } from "./proposed-files.js";
import { proposedBy, removeProposal } from "./proposed-files.js";
import { reportOf } from "./report.js";

export interface PassedProposal extends Pick<Assessment, "verdicts" | "reports"> {
  changes: ProposedFile[];
}

/** Refuses a completion whose proposal is missing, outdated or breaking. Returns the proposal, where there is one. */
export async function passProposal(tx: Writer, ticket: TicketRow): Promise<PassedProposal | undefined> {
  const promised = ticket.contracts.filter(({ role }) => role === "changes").map(({ path }) => path);
  if (promised.length === 0 && ticket.proposed === null) return undefined;

  const changes = await proposedBy(tx, ticket.id);
  // Also with the gate off: to overwrite another's change would lose an acknowledged write.
  await requireUnchangedSince(tx, changes);
  const { verdicts, reports, refused } = await assess(tx, ticket, changes);
  const missing = promised.filter((path) => !verdicts.some((verdict) => verdict.path === path));
  if (missing.length > 0 && tx.settings.contractGate) {
    throw new Refusal(
      "gate_failed",
      `#${ticket.ticketNumber} changes ${missing.join(", ")} and has no proposal for it. Upload the new version with ` +
        `workspace({operation: "put", path, content, ticketId: "${ticket.id}"}); if nothing changed, upload it as it is.`,
      { missing: { contracts: missing } },
    );
  }
  if (refused.length > 0) {
    const note = ticket.reviewNotes.at(-1);
    throw breakingChange(
      refused,
      (note ? `The ticket's latest review note: ${note}\n` : "") +
        "Make the change compatible, in the code and in the document, and upload the proposal again. If the break is meant, " +
        `ask the user to approve it on the board, or with an admin token: workspace({operation: "approve", ticketId: "${ticket.id}", reason}). ` +
        "Keep the ticket while you wait, or release it: the proposal and its approval stay on it.",
    );
  }
  return changes.length > 0 ? { changes, verdicts, reports } : undefined;
}

/** Returns the ticket with what landed. */
export async function landProposal(
  tx: Writer,
  ticket: TicketRow,
  proposal: PassedProposal,
  author: string,
): Promise<TicketRow> {
  const { reports } = await land(tx, { ...proposal, ticket, author });
  await removeProposal(tx, ticket.id);
  return {
    ...ticket,
    proposed: null,
    landed: reports.length > 0 ? [reports, ...(ticket.landed ?? [])] : ticket.landed,
  };
}

export interface DirectUpload extends Pick<RevisionSource, "revertedTo"> {
  changes: FileEntry[];
  fresh: InspectedFile[];
}

/** Set where the upload broke a guarded document, which only an admin's does while the gate is on. */
export type Landed = Committed & { message?: string; reports?: ContractReport[] };

export async function landUpload(tx: Writer, { changes, fresh, revertedTo }: DirectUpload): Promise<Landed> {
  const enforced = tx.settings.contractGate && tx.caller.role !== "admin";
  const verdicts = (await judgeChanges(tx, { changes, fresh, enforced })).filter(hasBreaks);
  if (enforced && verdicts.length > 0) {
    throw breakingChange(
      verdicts,
      "A ticket has named this document, so it is guarded, and nothing was stored. Make the change compatible, " +
        "or send it with the ticketId of a ticket that you hold, so that an admin can approve it.",
    );
  }
  await storeContents(tx, fresh);
  const comparedWith = await latestRevision(tx);
  const { reports, ...committed } = await land(tx, {
    ...{ changes, verdicts, revertedTo, author: tx.caller.principal.name },
    reports: verdicts.map((verdict) => reportOf(verdict, { needsApproval: false, comparedWith })),
  });
  if (verdicts.length === 0) return committed;
  const message =
    `Stored, but it breaks the clients of ${someOf(verdicts.map(({ path }) => path))}. The tickets that use what broke ` +
    `were told. To undo it, call workspace({operation: "revert", revision: ${comparedWith}}).`;
  return { ...committed, message, reports };
}
