import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import type { Reader, Tenant } from "../core/tenant.js";
import { findTicket } from "../tickets/ticket.js";
import { gzipsByHash } from "../workspace/contents.js";
import { currentFiles, noSuchFile, proposedBy, requireRevision } from "../workspace/files.js";
import { workspacePath } from "../workspace/path.js";

export interface FileRequest {
  path: string;
  revision?: number;
  /** Read this ticket's proposed version, where it has one. */
  ticketId?: string;
}

interface Found {
  path: string;
  revision: number;
  proposed?: true;
  /** Set when the file has changed since this proposal of it was made. */
  outdated?: string;
}

async function findFile(tx: Reader, request: FileRequest): Promise<Found & { gzip: Uint8Array }> {
  const path = workspacePath(request.path);
  await requireRevision(tx, request.revision);
  const proposal =
    request.ticketId === undefined ? [] : await proposedBy(tx, (await findTicket(tx, request.ticketId)).id);
  const proposed = proposal.find((file) => file.path === path);
  const [stored] = await currentFiles(tx, [path], request.revision);
  const { hash } = proposed ?? stored ?? {};
  if (!hash) throw noSuchFile(path, request.revision);
  const gzip = (await gzipsByHash(tx, [hash]))(hash);
  if (!proposed) return { path, revision: stored?.revision ?? 0, gzip };
  // A new holder's upload counts as based on its claim, so the gate would not notice what this version lacks.
  const outdated =
    stored && stored.revision > proposed.baseRevision
      ? `This proposal lacks what ${stored.author} changed in revision ${stored.revision}. Read the file without ` +
        `ticketId too, and upload the two merged, with baseRevision: ${stored.revision}.`
      : undefined;
  return { path, revision: proposed.baseRevision, proposed: true, outdated, gzip };
}

/** The bytes as they were uploaded. */
export async function readFile(tenant: Tenant, request: FileRequest): Promise<Found & { bytes: Buffer }> {
  const { gzip, ...found } = await tenant.read((tx) => findFile(tx, request));
  return { ...found, bytes: await promisify(gunzip)(gzip) };
}

/** The text, or with a pointer the JSON value at that place. */
export async function readDocument(
  tenant: Tenant,
  { pointer, ...request }: FileRequest & { pointer?: string },
): Promise<Found & { pointer?: string; content: unknown }> {
  if (pointer === undefined) {
    const { bytes, ...found } = await readFile(tenant, request);
    return { ...found, content: bytes.toString() };
  }
  const { gzip, ...found } = await tenant.read((tx) => findFile(tx, request));
  const content = await tenant.workers.run(tenant.caller.projectId, "extract", () => ({
    path: found.path,
    gzip,
    pointer,
  }));
  return { ...found, pointer, content };
}
