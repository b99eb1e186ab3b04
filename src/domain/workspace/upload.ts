import { Refusal } from "../../errors.js";
import { quoted } from "../../text.js";
import { refuseBreakingUpload } from "../contracts/direct-upload.js";
import { type ProposalRequest, type Proposed, propose } from "../contracts/propose.js";
import type { Tenant } from "../tenant.js";
import { requireUnchangedSince } from "./conflicts.js";
import { storeContents } from "./contents.js";
import { currentFiles, type FileEntry, noSuchFile } from "./files.js";
import { workspacePath } from "./path.js";
import { type Committed, commitRevision, requireRoomForFiles } from "./revisions.js";
import type { Upload } from "./worker/tasks.js";

export interface UploadRequest extends Partial<ProposalRequest> {
  files?: Upload[];
  deletions?: string[];
}

/** Any number of files and deletions as one revision or, with a ticket, as part of its proposal. */
export async function upload(tenant: Tenant, request: UploadRequest): Promise<Committed | Proposed> {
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
    if (ticketId !== undefined) return propose(tx, { ticketId, sessionId, baseRevision }, changes, fresh);
    const standing = await currentFiles(tx, deletions);
    const absent = deletions.find((path) => !standing.some((file) => file.path === path && file.hash !== null));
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
  });
}

export type FileUploaded = (Committed | Proposed) & { path: string };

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
