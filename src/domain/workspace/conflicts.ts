import { Refusal } from "../../base/errors.js";
import type { Reader } from "../core/tenant.js";
import { placedTickets } from "../tickets/load-tickets.js";
import { currentFiles, latestRevision } from "./files.js";

type Based = { path: string; baseRevision: number };

/** Refuses to overwrite a change that the writer has not seen. */
export async function requireUnchangedSince(tx: Reader, files: Based[]): Promise<void> {
  const conflict = await conflictIn(tx, files);
  if (conflict) throw conflict;
}

export async function conflictIn(tx: Reader, files: Based[]): Promise<Refusal | undefined> {
  const bases = new Map(files.map(({ path, baseRevision }) => [path, baseRevision]));
  const standing = await currentFiles(tx, [...bases.keys()]);
  const moved = standing.filter(({ path, revision }) => revision > (bases.get(path) ?? 0));
  const [first] = moved;
  if (!first) return undefined;
  const [ticket] = await placedTickets(tx, first.ticketId ? [first.ticketId] : []);
  const latest = await latestRevision(tx);
  return new Refusal(
    "conflict",
    `${first.path} was changed by ${first.author}${ticket ? ` for #${ticket.ticketNumber}` : ""} in revision ` +
      `${first.revision}, after the revision ${bases.get(first.path)} that your version is based on. Read it with ` +
      `workspace({operation: "get", path}), merge your change into it, and upload it again with baseRevision: ${latest}.`,
    {
      revision: latest,
      conflicts: moved.map(({ path, revision, author, ticketId }) => ({
        path,
        revision,
        author,
        ticketId: ticketId ?? undefined,
      })),
    },
  );
}
