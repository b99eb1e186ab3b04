// What has been merged is a fact, so the gate refuses none of it. It only finds out whom that breaks.

import { someOf } from "../../base/text.js";
import { recordEvent } from "../core/record-event.js";
import type { Writer } from "../core/tenant.js";
import type { TicketRow } from "../tickets/ticket.js";
import { labelOf } from "../tickets/ticket.js";
import { currentFiles } from "../workspace/files.js";
import { markBehind } from "../workspace/revisions.js";
import { assess } from "./assess.js";
import { landProposal } from "./contract-gate.js";
import type { ProposedFile } from "./proposed-files.js";
import { proposedBy } from "./proposed-files.js";

/**
 * Lands the proposal of a ticket whose work was merged. A file that has changed since the proposal is left as it is,
 * and marked as behind the repository.
 */
export async function landMergedProposal(tx: Writer, ticket: TicketRow, author: string): Promise<TicketRow> {
  const proposed = await proposedBy(tx, ticket.id);
  const standing = await currentFiles(
    tx,
    proposed.map(({ path }) => path),
  );
  const stored = new Map(standing.map((file) => [file.path, file]));
  const isBehind = ({ path, hash, baseRevision }: ProposedFile): boolean => {
    const file = stored.get(path);
    return file !== undefined && file.revision > baseRevision && file.hash !== hash;
  };
  const changes = proposed.filter((file) => !isBehind(file));
  const behind = proposed.filter(isBehind).map(({ path }) => path);
  const { verdicts, reports } = await assess(tx, ticket, changes, { enforced: false });
  const landed = await landProposal(tx, ticket, { changes, verdicts, reports }, author, {
    keepApprovals: behind.length > 0,
  });
  if (behind.length === 0) return landed;
  await markBehind(tx, behind, true);
  const summary = `${someOf(behind, 5)} changed before ${labelOf(ticket)} was merged, and is behind the repository until the next specyard sync`;
  recordEvent(tx, "workspace.behind", ticket, summary, { files: behind.length });
  return landed;
}
