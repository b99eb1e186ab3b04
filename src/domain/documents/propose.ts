import { latestBy } from "../../base/lists.js";
import { someOf } from "../../base/text.js";
import type { FileEntry } from "../../comparison/file-index.js";
import { assess } from "../contracts/assess.js";
import type { DirectUpload } from "../contracts/direct-upload.js";
import type { ProposedFile } from "../contracts/proposed-files.js";
import { proposedBy, removeProposal, replaceProposedFiles } from "../contracts/proposed-files.js";
import { saveVerdict } from "../contracts/verdict-cache.js";
import { recordEvent } from "../core/record-event.js";
import type { Writer } from "../core/tenant.js";
import { saveSession } from "../lifecycle/claims.js";
import type { ContractReport } from "../tickets/contract-report.js";
import type { SessionRow } from "../tickets/session.js";
import { sessionData } from "../tickets/session.js";
import { labelOf } from "../tickets/ticket.js";
import type { SessionReference } from "../work/own-session.js";
import { ownWork, requireWritable } from "../work/own-session.js";
import { conflictIn } from "../workspace/conflicts.js";
import { storeContents } from "../workspace/contents.js";
import { latestRevision } from "../workspace/files.js";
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

/**
 * The revision that an upload is based on, where it does not say. A file that is sent again keeps its base, merged or
 * not. Only a new holder's own version counts as based on that holder's claim.
 */
function baseOf(file: FileEntry, earlier: ProposedFile | undefined, session: SessionRow): number {
  if (earlier && (earlier.sessionId === session.id || earlier.hash === file.hash)) return earlier.baseRevision;
  return Math.max(session.baseRevision, earlier?.baseRevision ?? 0);
}

/** Adds files to a ticket's proposal, and renews the lease as any call of its holder does. */
export async function propose(
  tx: Writer,
  request: ProposalRequest,
  { changes, fresh }: DirectUpload,
): Promise<Proposed> {
  const { ticket, session } = await ownWork(tx, request);
  requireWritable(ticket, session);
  const earlier = new Map((await proposedBy(tx, ticket.id)).map((file) => [file.path, file]));
  const added = changes.map((file) => ({
    projectId: tx.projectId,
    ticketId: ticket.id,
    sessionId: session.id,
    path: file.path,
    hash: file.hash,
    refs: file.refs,
    kind: file.kind,
    baseRevision: request.baseRevision ?? baseOf(file, earlier.get(file.path), session),
  }));
  const files = latestBy([...earlier.values(), ...added], ({ path }) => path).sort((a, b) =>
    a.path < b.path ? -1 : 1,
  );
  requireRoomForFiles(files.length);
  const assessment = await assess(tx, ticket, files, { fresh });

  await storeContents(tx, fresh);
  await replaceProposedFiles(tx, ticket.id, files);
  await saveSession(tx, session, "active");
  const paths = changes.map(({ path }) => path);
  const summary = `${session.agent} proposed ${someOf(paths, 5)} for ${labelOf(ticket)}`;
  recordEvent(tx, "contract.proposed", ticket, summary, sessionData(ticket, session));
  await saveVerdict(tx, ticket, assessment, false);

  const { reports, refused } = assessment;
  const report = reports.find(({ path }) => paths.includes(path)) ?? reports[0];
  const conflict = await conflictIn(tx, files);
  const objection =
    conflict?.message ?? (refused.length > 0 && "Upload a compatible version, or ask an admin to approve it.");
  return {
    revision: await latestRevision(tx),
    ticketId: ticket.id,
    baseRevision: added.reduce((least, file) => Math.min(least, file.baseRevision), Number.POSITIVE_INFINITY),
    message: objection
      ? `The proposal is stored, but complete_work_session will refuse it. ${objection}`
      : "The proposal is stored. It enters the workspace when the ticket is done.",
    report,
    otherReports: reports.filter((each) => each !== report),
  };
}

/** Takes a ticket's proposal back, with any approval that it had. */
export async function withdrawProposal(
  tx: Writer,
  request: SessionReference,
): Promise<{ ticketId: string; message: string }> {
  const { ticket, session } = await ownWork(tx, request);
  requireWritable(ticket, session);
  if (ticket.proposed === null) return { ticketId: ticket.id, message: `#${ticket.ticketNumber} has no proposal.` };
  await removeProposal(tx, ticket.id);
  await saveSession(tx, session, "active");
  const message = `${session.agent} withdrew the proposal of ${labelOf(ticket)}`;
  recordEvent(tx, "contract.withdrawn", ticket, message, sessionData(ticket, session));
  return { ticketId: ticket.id, message };
}
