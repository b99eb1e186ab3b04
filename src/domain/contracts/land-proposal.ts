import { Refusal } from "../../base/errors.js";
import type { Writer } from "../core/tenant.js";
import { clearProposedFiles } from "../documents/propose.js";
import type { Work } from "../work/evidence.js";
import { requireUnchangedSince } from "../workspace/conflicts.js";
import { proposedBy } from "../workspace/files.js";
import { commitRevision } from "../workspace/revisions.js";
import { breakingChange } from "./breaking-change.js";
import { assess, saveAssessment, unapproved } from "./proposal.js";
import { tellUsers } from "./tell-users.js";

/** The contract gate at completion. On a pass the proposal becomes the next revision, in the caller's transaction. */
export async function landProposal(tx: Writer, { ticket, session }: Work): Promise<void> {
  const promised = ticket.contracts.filter(({ role }) => role === "changes").map(({ path }) => path);
  if (promised.length === 0 && ticket.contractReports === null) return;

  const files = await proposedBy(tx, ticket.id);
  // Also with the gate off: to overwrite another's change would lose an acknowledged write.
  await requireUnchangedSince(tx, files);
  const assessment = await assess(tx, ticket, files);
  const missing = promised.filter((path) => !assessment.verdicts.some((verdict) => verdict.path === path));
  if (missing.length > 0 && tx.settings.contractGate) {
    throw new Refusal(
      "gate_failed",
      `#${ticket.ticketNumber} changes ${missing.join(", ")} and has no proposal for it. Upload the new version with ` +
        `workspace({operation: "put", path, content, ticketId: "${ticket.id}"}); if nothing changed, upload it as it is.`,
      { missing: { contracts: missing } },
    );
  }
  const refused = unapproved(assessment);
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
  if (files.length === 0) return;

  const { revision } = await commitRevision(tx, files, { author: session.agent, ticketId: ticket.id });
  await clearProposedFiles(tx, ticket.id);
  await tellUsers(tx, ticket, assessment.verdicts, revision);
  await saveAssessment(tx, ticket.id, assessment, revision);
}
