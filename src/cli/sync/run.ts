import { messageOf } from "../../base/errors.js";
import { Git } from "../../base/git.js";
import { someOf } from "../../base/text.js";
import { requireRole } from "../../client/require-role.js";
import type { Server } from "../../client/server.js";
import { ServerError } from "../../client/server-error.js";
import type { Landed } from "../../domain/contracts/direct-upload.js";
import type { TicketBrief } from "../../domain/tickets/ticket.js";
import { asProject } from "../find-server.js";
import type { Outcome } from "../output.js";
import { revisionLines } from "../push/run.js";
import { currentBranch, defaultBranch, HOW_TO_UNSHALLOW, headOf, isShallow, tipOf } from "../repository/branches.js";
import { documentsAt, requireCommitted } from "../repository/committed.js";
import { repositoryFileOf } from "../repository/read-file.js";
import { REPOSITORY_FILE } from "../repository-file.js";
import { type RepositorySettings, repositorySettings } from "../repository-settings.js";
import { findMerge } from "./find-merge.js";
import { type MergingTicket, mergingTickets, submissionOf } from "./submissions.js";

interface Named {
  ticketId: string;
  ticketNumber: number;
}

const HOW_FOUND = { ancestry: "", change: ", squashed or rebased", trailer: ", by its trailer" };

const numbers = (tickets: { ticketNumber: number }[]): string =>
  someOf(tickets.map(({ ticketNumber }) => `#${ticketNumber}`));

export async function sync(flags: { defaultBranch?: string }): Promise<Outcome> {
  const server = asProject();
  const git = await Git.around();
  await requireRole(server, "ci", "sync");
  const settings = repositorySettings(repositoryFileOf(git));
  const head = await headOf(git);
  if (await isShallow(git))
    throw new Error(`This clone is shallow, and sync must see the whole history. ${HOW_TO_UNSHALLOW}`);
  const tickets = await mergingTickets(server, settings.repository);
  const target = flags.defaultBranch ?? (await defaultBranch(git));
  await requireDefaultBranch(git, target, tickets);

  const { merged, waiting, lines } = await reportMerges(server, git, tickets);
  const tip = target && (await tipOf(git, target));
  // Two pipelines may end out of order, and the older must not put its documents over the newer's.
  if (tip && tip !== head && (await git.contains(tip, head))) {
    lines.push(`${target} has moved on since this commit, so the documents are left to a sync there.`);
    return { data: { merged, waiting }, lines };
  }
  const uploaded = await uploadDocuments(server, head, settings).catch((error) => {
    const saved = merged.length > 0 ? ` The merges of ${numbers(merged)} were reported.` : "";
    const message = messageOf(error) + saved;
    throw error instanceof ServerError ? new ServerError(message, error.details) : new Error(message);
  });
  return { data: { merged, waiting, ...uploaded.data }, lines: [...lines, ...uploaded.lines] };
}

/** On a ticket's own branch, its commit is in HEAD before anyone has merged it. */
async function requireDefaultBranch(git: Git, target: string | undefined, tickets: MergingTicket[]): Promise<void> {
  const branch = await currentBranch(git);
  if (target === undefined) {
    if (branch !== undefined && !tickets.some((ticket) => ticket.branch === branch)) return;
  } else {
    const tip = await tipOf(git, target);
    if (branch === target || (tip && (await git.contains(tip, "HEAD")))) return;
  }
  throw new Error(
    `sync takes all that is in HEAD for merged, and HEAD is not on ${target ?? "a known default branch"}. ` +
      "Check out the default branch. If this is it, name it with --default-branch.",
  );
}

async function reportMerges(server: Server, git: Git, tickets: MergingTicket[]) {
  const merged: (Named & { commit: string; by: string; unblocked: TicketBrief[] })[] = [];
  const waiting: (Named & { reason: string })[] = [];
  const lines = tickets.length > 0 ? [] : ["No ticket waits for a merge."];
  for (const ticket of tickets) {
    const { id: ticketId, ticketNumber, title } = ticket;
    const found = await findMerge(git, await submissionOf(server, ticket));
    if ("reason" in found) {
      waiting.push({ ticketId, ticketNumber, ...found });
      lines.push(`#${ticketNumber} ${title} waits: ${found.reason}.`);
      continue;
    }
    const { commit, by } = found;
    const args = { operation: "merged", ticketId, commit };
    const { unblocked } = await server.tool<{ unblocked: TicketBrief[] }>("ticket", args);
    merged.push({ ticketId, ticketNumber, commit, by, unblocked });
    const freed = unblocked.length > 0 ? ` That frees ${numbers(unblocked)}.` : "";
    lines.push(`#${ticketNumber} ${title} is done: merged as ${commit.slice(0, 7)}${HOW_FOUND[by]}.${freed}`);
  }
  return { merged, waiting, lines };
}

async function uploadDocuments(server: Server, head: string, { documents, prefix }: RepositorySettings) {
  if (documents.length === 0) return { lines: [`No ${REPOSITORY_FILE} lists documents, so none was uploaded.`] };
  const committed = documentsAt(head, documents);
  requireCommitted(documents, committed);
  const files = [...committed].map(([path, bytes]) => ({
    path: prefix + path,
    content: Buffer.from(bytes).toString(),
  }));
  // The gate judges only guarded documents, and no ticket may have named these.
  for (const path of documents) await server.tool("workspace", { operation: "guard", path: prefix + path });
  const landed = await server.json<Landed>("POST", "/api/v1/workspace/revisions", { files });
  const sent = files.map(({ path }) => path);
  const breaks = (landed.reports ?? []).map(({ path, approval }) =>
    approval
      ? `${path} breaks its clients, as ${approval.by} approved: ${approval.reason}`
      : `${path} breaks its clients, and no admin approved that. It now needs a person: see specyard status.`,
  );
  return { data: { ...landed, files: sent }, lines: [...revisionLines(landed, sent), ...breaks] };
}
