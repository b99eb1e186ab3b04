import { Refusal } from "../../base/errors.js";
import { quoted } from "../../base/text.js";
import type { InspectedFile, Upload } from "../../comparison/worker/tasks.js";
import { refuseBreakingUpload } from "../contracts/direct-upload.js";
import type { Tenant, Writer } from "../core/tenant.js";
import { unique } from "../tickets/parts.js";
import { requireUnchangedSince } from "../workspace/conflicts.js";
import { storeContents } from "../workspace/contents.js";
import { currentFiles, type FileEntry, noSuchFile, proposedBy } from "../workspace/files.js";
import { workspacePath } from "../workspace/path.js";
import { type Committed, commitRevision, requireRoomForFiles } from "../workspace/revisions.js";
import { type ProposalRequest, type Proposed, propose } from "./propose.js";

const MISSING_SHOWN = 20;

export interface UploadRequest extends Partial<ProposalRequest> {
  files?: Upload[];
  deletions?: string[];
}

/** `missingReferences` names the files that the upload references and nobody has sent. No comparison sees into them. */
export type Uploaded = (Committed | Proposed) & { missingReferences?: string[] };

/** Any number of files and deletions as one revision or, with a ticket, as part of its proposal. */
export async function upload(tenant: Tenant, request: UploadRequest): Promise<Uploaded> {
  const { ticketId, sessionId, baseRevision } = request;
  const uploads = (request.files ?? []).map(({ path, content }) => ({ path: workspacePath(path), content }));
  const deletions = (request.deletions ?? []).map(workspacePath);
  requireDistinct([...uploads.map(({ path }) => path), ...deletions]);
  if (ticketId === undefined && sessionId !== undefined) {
    throw new Refusal("invalid_arguments", "sessionId belongs to a proposal. Send the ticketId with it.");
  }
  const fresh = uploads.length === 0 ? [] : await tenant.workers.run(tenant.caller.projectId, "inspect", () => uploads);
  const changes: FileEntry[] = [...fresh, ...deletions.map((path) => ({ path, hash: null, refs: [] }))];

  return tenant.write(async (tx) => {
    const result = await (ticketId === undefined
      ? storeDirectly(tx, changes, fresh, baseRevision)
      : propose(tx, { ticketId, sessionId, baseRevision }, changes, fresh));
    const proposed = "ticketId" in result ? await proposedBy(tx, result.ticketId) : [];
    const missing = await absentAmong(tx, unique(fresh.flatMap(({ refs }) => refs)), proposed);
    return missing.length > 0 ? { ...result, missingReferences: missing.slice(0, MISSING_SHOWN) } : result;
  });
}

async function absentAmong(tx: Writer, paths: string[], proposed: FileEntry[] = []): Promise<string[]> {
  const hashes = new Map([...(await currentFiles(tx, paths)), ...proposed].map(({ path, hash }) => [path, hash]));
  return paths.filter((path) => !hashes.get(path));
}

async function storeDirectly(
  tx: Writer,
  changes: FileEntry[],
  fresh: InspectedFile[],
  baseRevision?: number,
): Promise<Committed> {
  const deletions = changes.filter(({ hash }) => hash === null).map(({ path }) => path);
  const [absent] = await absentAmong(tx, deletions);
  if (absent !== undefined) throw noSuchFile(absent);
  if (baseRevision !== undefined) {
    await requireUnchangedSince(
      tx,
      changes.map(({ path }) => ({ path, baseRevision })),
    );
  }
  await refuseBreakingUpload(tx, changes, fresh);
  await storeContents(tx, fresh);
  return commitRevision(tx, changes, { author: tx.caller.name });
}

export type FileUploaded = Uploaded & { path: string };

/** One file or, without content, its deletion. */
export async function uploadFile(
  tenant: Tenant,
  { path, content, ...request }: Partial<ProposalRequest> & { path: string; content?: Upload["content"] },
): Promise<FileUploaded> {
  const change = content === undefined ? { deletions: [path] } : { files: [{ path, content }] };
  return { path: workspacePath(path), ...(await upload(tenant, { ...request, ...change })) };
}

function requireDistinct(paths: string[]): void {
  requireRoomForFiles(paths.length);
  const seen = new Set<string>();
  const repeated = paths.find((path) => seen.size === seen.add(path).size);
  if (repeated !== undefined)
    throw new Refusal("invalid_arguments", `The upload names ${quoted(repeated)} twice. Send it once.`);
  if (paths.length === 0)
    throw new Refusal("invalid_arguments", "The upload has no files. Send files: [{path, content}].");
}
