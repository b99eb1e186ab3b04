import { Refusal } from "../../base/errors.js";
import { unique } from "../../base/lists.js";
import { quoted } from "../../base/text.js";
import { deletionOf } from "../../comparison/file-index.js";
import type { Upload } from "../../comparison/worker/tasks.js";
import type { DirectUpload, Landed } from "../contracts/direct-upload.js";
import { landUpload } from "../contracts/direct-upload.js";
import { proposedBy } from "../contracts/proposed-files.js";
import type { Tenant, Writer } from "../core/tenant.js";
import { workspacePath } from "../core/workspace-path.js";
import { requireUnchangedSince } from "../workspace/conflicts.js";
import { changedBetween, currentFiles, latestRevision, noSuchFile, requireRevision } from "../workspace/files.js";
import { requireRoomForFiles } from "../workspace/revisions.js";
import type { FileRole } from "./file-roles.js";
import { rolesIn, surroundingsOf } from "./file-roles.js";
import { absentAmong, asMissing } from "./missing-files.js";
import type { ProposalRequest, Proposed } from "./propose.js";
import { propose } from "./propose.js";

export interface UploadRequest extends Partial<ProposalRequest> {
  files?: Upload[];
  deletions?: string[];
}

export type Uploaded = (Landed | Proposed) & {
  /** What each uploaded file is. */
  files: FileRole[];
  /** The files that the upload references and nobody has sent. No comparison sees into them. */
  missingReferences?: string[];
};

/** Any number of files and deletions as one revision or, with a ticket, as part of its proposal. */
export async function upload(tenant: Tenant, request: UploadRequest): Promise<Uploaded> {
  const uploads = (request.files ?? []).map(({ path, content }) => ({ path: workspacePath(path), content }));
  const deletions = (request.deletions ?? []).map(workspacePath);
  requireDistinct([...uploads.map(({ path }) => path), ...deletions]);
  const fresh = uploads.length === 0 ? [] : await tenant.workers.run(tenant.caller.projectId, "inspect", () => uploads);
  return tenant.write((tx) => store(tx, request, { changes: [...fresh, ...deletions.map(deletionOf)], fresh }));
}

async function store(tx: Writer, request: Partial<ProposalRequest>, sent: DirectUpload): Promise<Uploaded> {
  const { ticketId, sessionId, baseRevision } = request;
  if (ticketId === undefined && sessionId !== undefined) {
    throw new Refusal("invalid_arguments", "sessionId belongs to a proposal. Send the ticketId with it.");
  }
  const latest = await latestRevision(tx);
  if (baseRevision !== undefined && baseRevision > latest) {
    throw new Refusal(
      "invalid_arguments",
      `baseRevision ${baseRevision} does not exist: the latest revision is ${latest}.`,
    );
  }
  const result = await (ticketId === undefined
    ? storeDirectly(tx, sent, baseRevision)
    : propose(tx, { ticketId, sessionId, baseRevision }, sent));

  const proposed = "ticketId" in result ? await proposedBy(tx, result.ticketId) : [];
  const written = sent.changes.filter(({ hash }) => hash !== null);
  const paths = written.map(({ path }) => path);
  const missing = await absentAmong(tx, unique(written.flatMap(({ refs }) => refs)), { proposed });
  return {
    ...result,
    files: rolesIn(await surroundingsOf(tx, paths, { proposed }), paths),
    ...asMissing(missing),
  };
}

async function storeDirectly(tx: Writer, sent: DirectUpload, baseRevision?: number): Promise<Landed> {
  const deletions = sent.changes.filter(({ hash }) => hash === null).map(({ path }) => path);
  const [absent] = await absentAmong(tx, deletions);
  if (absent !== undefined) throw noSuchFile(absent);
  if (baseRevision !== undefined) {
    await requireUnchangedSince(
      tx,
      sent.changes.map(({ path }) => ({ path, baseRevision })),
    );
  }
  return landUpload(tx, sent);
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

/** Puts one file, or the whole workspace, back as it was at a revision. To the gate it is an upload like any other. */
export async function revert(
  tx: Writer,
  { revision, path, ...request }: Partial<ProposalRequest> & { revision: number; path?: string },
): Promise<Uploaded> {
  await requireRevision(tx, revision);
  const latest = await latestRevision(tx);
  const paths = path === undefined ? await changedBetween(tx, revision, latest) : [workspacePath(path)];
  const byPath = async (at?: number) => new Map((await currentFiles(tx, paths, at)).map((file) => [file.path, file]));
  const was = await byPath(revision);
  const is = await byPath();
  if (path !== undefined && was.size + is.size === 0) throw noSuchFile(path, revision);
  const changes = paths
    .map((each) => was.get(each) ?? deletionOf(each))
    .filter((file) => request.ticketId !== undefined || file.hash !== (is.get(file.path)?.hash ?? null));
  if (changes.length === 0) return { revision: latest, changed: [], files: [] };
  return store(tx, request, { changes, fresh: [], revertedTo: revision });
}

function requireDistinct(paths: string[]): void {
  requireRoomForFiles(paths.length);
  const seen = new Set<string>();
  const repeated = paths.find((path) => seen.size === seen.add(path).size);
  if (repeated !== undefined) {
    throw new Refusal("invalid_arguments", `The upload names ${quoted(repeated)} twice. Send it once.`);
  }
  if (paths.length === 0) {
    throw new Refusal("invalid_arguments", "The upload has no files. Send files: [{path, content}].");
  }
}
