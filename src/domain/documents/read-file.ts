import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { BULKY_BYTES, Bulky } from "../../base/bulky.js";
import { proposedBy } from "../contracts/proposed-files.js";
import type { Reader, Tenant } from "../core/tenant.js";
import { workspacePath } from "../core/workspace-path.js";
import { locateTicket } from "../tickets/resolve-tickets.js";
import { currentFiles, noSuchFile, requireRevision } from "../workspace/files.js";
import { readSlice, type Slice, slicesOf } from "../workspace/slices.js";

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
  /** The repository has a newer version, which the next `specyard sync` brings. */
  behind?: true;
  /** Set when the file has changed since this proposal of it was made. */
  outdated?: string;
}

async function findFile(tx: Reader, request: FileRequest): Promise<Found & { hash: string; first: Slice }> {
  const path = workspacePath(request.path);
  await requireRevision(tx, request.revision);
  const proposal =
    request.ticketId === undefined ? [] : await proposedBy(tx, (await locateTicket(tx, request.ticketId)).id);
  const proposed = proposal.find((file) => file.path === path);
  const [stored] = await currentFiles(tx, [path], request.revision);
  const { hash } = proposed ?? stored ?? {};
  if (!hash) throw noSuchFile(path, request.revision);
  const first = await readSlice(tx, hash);
  if (!proposed) return { path, revision: stored?.revision ?? 0, behind: stored?.behind || undefined, hash, first };
  // A new holder's own version counts as based on its claim, so the gate would not notice what this one lacks.
  const outdated =
    stored && stored.revision > proposed.baseRevision
      ? `This proposal lacks what ${stored.author} changed in revision ${stored.revision}. Read the file without ` +
        `ticketId too, and upload the two merged, with baseRevision: ${stored.revision}.`
      : undefined;
  return { path, revision: proposed.baseRevision, proposed: true, outdated, hash, first };
}

/** Each slice has a transaction of its own, so that no client sets the pace of one. */
function gzipOf(tenant: Tenant, hash: string): AsyncIterable<Buffer> {
  return slicesOf((from) => tenant.read((tx) => readSlice(tx, hash, from)));
}

/** The bytes as they were uploaded. */
export async function readFile(
  tenant: Tenant,
  request: FileRequest,
): Promise<Found & { size: number; bytes: Buffer | Bulky }> {
  const { hash, first, ...found } = await tenant.read((tx) => findFile(tx, request));
  const { size } = first;
  if (size > BULKY_BYTES) return { ...found, size, bytes: new Bulky("text", () => gzipOf(tenant, hash)) };
  const gzip = first.isLast ? first.gzip : await buffer(gzipOf(tenant, hash));
  return { ...found, size, bytes: await promisify(gunzip)(gzip) };
}

/** The text, or with a pointer the JSON value at that place. */
export async function readDocument(
  tenant: Tenant,
  { pointer, ...request }: FileRequest & { pointer?: string },
): Promise<Found & { pointer?: string; content: unknown }> {
  if (pointer === undefined) {
    const { bytes, size: _, ...found } = await readFile(tenant, request);
    return { ...found, content: bytes instanceof Bulky ? bytes : bytes.toString() };
  }
  const { hash, first: _, ...found } = await tenant.read((tx) => findFile(tx, request));
  const part = await tenant.workers.run(tenant.caller.projectId, "extract", async () => ({
    path: found.path,
    gzip: await buffer(gzipOf(tenant, hash)),
    pointer,
  }));
  return {
    ...found,
    pointer,
    content: "value" in part ? part.value : new Bulky("json", () => [part.gzip], part.gzip.length),
  };
}
