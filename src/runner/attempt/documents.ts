// The API documents in a worktree, on their way to the workspace.

import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { messageOf } from "../../base/errors.js";
import { latestBy, unique } from "../../base/lists.js";
import type { FileInfo } from "../../domain/documents/list-files.js";
import type { Ticket } from "../../domain/tickets/ticket.js";
import { Failure } from "../errors.js";
import type { Worktree } from "../git/worktree.js";
import type { DocumentFile, Repository, Run } from "../types.js";
import type { Held } from "./lease.js";

function upload({ backlog }: Run, prefix: string, files: DocumentFile[], more = {}): Promise<unknown> {
  const named = latestBy(files, ({ path }) => path).map(({ path, content }) => ({ path: prefix + path, content }));
  return backlog.post("workspace/revisions", { files: named, ...more, idempotencyKey: randomUUID() });
}

export async function latestRevision({ backlog }: Run): Promise<number> {
  return (await backlog.tool<{ revision: number }>("workspace", { operation: "list", limit: 1 })).revision;
}

/** The documents that a ticket is to change, or has a proposal for, by their paths in the repository. */
function pledgedBy({ contracts, contractReports }: Ticket, { prefix }: Repository): string[] {
  const paths = [
    ...contracts.filter(({ role }) => role === "changes"),
    ...contractReports.filter(({ landedIn }) => landedIn === undefined),
  ].map(({ path }) => posix.normalize(path));
  return paths
    .filter((path) => path.startsWith(prefix) && !/^(\.\.)?\//.test(path))
    .map((path) => path.slice(prefix.length));
}

export function concernsDocuments(ticket: Ticket, repository: Repository): boolean {
  return repository.documents.length > 0 || pledgedBy(ticket, repository).length > 0;
}

/** Proposes each document that changed, itself or in a file that it references. So the gate judges what is committed. */
export async function proposeDocuments(
  run: Run,
  { folder }: Worktree,
  work: { ticket: Ticket; held: Held; repository: Repository; changed: string[]; baseRevision?: number },
): Promise<void> {
  const { ticket, held, repository, baseRevision } = work;
  const changed = new Set(work.changed);
  const pledged = pledgedBy(ticket, repository);
  const touched: { path: string; files: DocumentFile[] }[] = [];
  for (const document of unique([...repository.documents, ...pledged])) {
    const path = repository.prefix + document;
    if (!existsSync(join(folder, document))) {
      if (changed.has(document)) touched.push({ path, files: [] });
      continue;
    }
    const files = await run.reader.filesOf(folder, document).catch((error) => {
      throw new Failure(`The API document ${document} cannot be read. ${messageOf(error)}`);
    });
    if (pledged.includes(document) || files.some((file) => changed.has(file.path))) touched.push({ path, files });
  }
  if (touched.length === 0) return;
  // The gate judges only guarded documents, and no ticket may have named this one.
  for (const { path } of touched) await run.backlog.write("workspace", { operation: "guard", path });
  const deletions = touched.filter(({ files }) => files.length === 0).map(({ path }) => path);
  await upload(
    run,
    repository.prefix,
    touched.flatMap(({ files }) => files),
    { deletions, baseRevision, ...held },
  );
}

/**
 * From a worktree at the default branch, uploads each document that the workspace lacks or marks as behind. Without
 * that the gate would have nothing, or the wrong thing, to compare a proposal with.
 */
export async function refreshDocuments(
  run: Run,
  { folder }: Worktree,
  { documents, prefix }: Repository,
): Promise<void> {
  if (documents.length === 0) return;
  const stored = await run.backlog.all<FileInfo>("workspace", { operation: "list" });
  const current = new Set(stored.filter(({ behind }) => !behind).map(({ path }) => path));
  const present = documents.filter((document) => existsSync(join(folder, document)));
  const files = (await Promise.all(present.map((document) => run.reader.filesOf(folder, document)))).flat();
  const wanted = files.filter(({ path }) => !current.has(prefix + path));
  if (wanted.length > 0) await upload(run, prefix, wanted);
}
