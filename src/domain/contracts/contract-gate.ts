// The gate at a ticket's completion.

import { Refusal } from "../../base/errors.js";
import type { Writer } from "../core/tenant.js";
import type { TicketRow } from "../tickets/ticket.js";
import { requireUnchangedSince } from "../workspace/conflicts.js";
import type { Assessment } from "./assess.js";
import { assess } from "./assess.js";
import { breakingChange } from "./breaking-change.js";
import { land } from "./land.js";
import type { ProposedFile } from "./proposed-files.js";
import { proposedBy, removeProposal } from "./proposed-files.js";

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
        "Keep the ticket while you wait, or set it aside until then with action_work_session({ticketId, sessionId, awaitApproval: true}). " +
        "The proposal and its approval stay on it.",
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
  options?: { keepApprovals: boolean },
): Promise<TicketRow> {
  const { reports } = await land(tx, { ...proposal, ticket, author });
  await removeProposal(tx, ticket.id, options);
  return {
    ...ticket,
    proposed: null,
    landed: reports.length > 0 ? [reports, ...(ticket.landed ?? [])] : ticket.landed,
  };
}
