import { and, eq } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { someOf } from "../../base/text.js";
import type { InspectedFile } from "../../comparison/worker/tasks.js";
import { proposedFiles } from "../../db/schema/index.js";
import { inBatches } from "../../db/statement.js";
import { assess, saveAssessment } from "../contracts/proposal.js";
import type { ContractReport } from "../contracts/report.js";
import type { Writer } from "../core/tenant.js";
import { recordEvent } from "../events/record-event.js";
import { latestBy } from "../tickets/parts.js";
import { labelOf } from "../tickets/ticket.js";
import { loadWork } from "../work/load-work.js";
import { ownSession, requireWritable } from "../work/own-session.js";
import { saveWork } from "../work/save-work.js";
import { dropUnusedContents, storeContents } from "../workspace/contents.js";
import { type FileEntry, latestRevision, proposedBy } from "../workspace/files.js";
import { requireRoomForFiles } from "../workspace/revisions.js";

export interface ProposalRequest {
  ticketId: string;
  sessionId?: string;
  baseRevision?: number;
}

export interface Proposed {
  /** The workspace's latest revision, which a proposal leaves as it is. */
  revision: number;
  ticketId: string;
  baseRevision: number;
  message: string;
  /** The report that most concerns this upload. */
  report?: ContractReport;
  /** Those of the proposal's other documents. */
  otherReports: ContractReport[];
}

export async function clearProposedFiles(tx: Writer, ticketId: string): Promise<void> {
  await tx.db
    .delete(proposedFiles)
    .where(and(eq(proposedFiles.projectId, tx.projectId), eq(proposedFiles.ticketId, ticketId)));
}

/** Adds files to a ticket's proposal, and renews the lease as any call of its holder does. */
export async function propose(
  tx: Writer,
  request: ProposalRequest,
  changes: FileEntry[],
  fresh: InspectedFile[],
): Promise<Proposed> {
  const [ticket, sessions] = await loadWork(tx, request.ticketId);
  const session = ownSession(tx.caller, ticket, sessions, request.sessionId);
  requireWritable(ticket, session);
  const revision = await latestRevision(tx);
  const baseRevision = Math.max(session.baseRevision, request.baseRevision ?? 0);
  if (baseRevision > revision) {
    throw new Refusal(
      "invalid_arguments",
      `baseRevision ${baseRevision} does not exist: the latest revision is ${revision}.`,
    );
  }

  const earlier = await proposedBy(tx, ticket.id);
  // A file that was merged once stays merged when it is sent again without a baseRevision.
  const bases = new Map(earlier.map((file) => [file.path, file.baseRevision]));
  const added = changes.map(({ path, hash, refs }) => ({
    ...{ projectId: tx.projectId, ticketId: ticket.id, path, hash, refs },
    baseRevision: Math.max(baseRevision, bases.get(path) ?? 0),
  }));
  const files = latestBy([...earlier, ...added], ({ path }) => path);
  requireRoomForFiles(files.length);
  const assessment = await assess(tx, ticket, files, fresh);

  await storeContents(tx, fresh);
  await clearProposedFiles(tx, ticket.id);
  for (const batch of inBatches(files)) await tx.db.insert(proposedFiles).values(batch);
  await dropUnusedContents(
    tx,
    earlier.flatMap(({ hash }) => hash ?? []),
  );
  const reports = await saveAssessment(tx, ticket.id, assessment);
  await saveWork(tx, { ticket, session }, "active");
  const paths = changes.map(({ path }) => path);
  await recordEvent(
    tx,
    "contract.proposed",
    ticket,
    `${session.agent} proposed ${someOf(paths, 5)} for ${labelOf(ticket)}`,
  );

  const report = reports.find(({ path }) => paths.includes(path)) ?? reports[0];
  const message = reports.some(({ needsApproval }) => needsApproval)
    ? "The proposal is stored, but complete_work_session will refuse it. Upload a compatible version, or ask an admin to approve it."
    : "The proposal is stored. It enters the workspace when you call complete_work_session.";
  const otherReports = reports.filter((each) => each !== report);
  return { revision, ticketId: ticket.id, baseRevision, message, report, otherReports };
}
