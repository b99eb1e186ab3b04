// The latest verdict on each proposal is stored, so that tickets and lists can show it without a comparison.
// Completion never reads it: it judges again.

import type { SQL } from "drizzle-orm";
import { and, eq, sql } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { LIMITS } from "../../base/limits.js";
import { NOW, proposals } from "../../db/schema/index.js";
import { eqIfGiven } from "../../db/statement.js";
import { NEEDS, raiseAttention } from "../core/raise-attention.js";
import type { Reader, Tenant, Writer } from "../core/tenant.js";
import { blockUntilDecided, unblockAsDecided } from "../lifecycle/blocks.js";
import { IS_NOT_ARCHIVED } from "../tickets/status.js";
import type { PlacedTicket } from "../tickets/ticket.js";
import { findTicket } from "../tickets/ticket.js";
import type { Assessment } from "./assess.js";
import { assess } from "./assess.js";
import { proposedBy } from "./proposed-files.js";

/** Of a row of `proposals`. A verdict is of one day, since policy depends on the date and the engine may be newer. */
const IS_STALE: SQL = sql`(proposals.judged_at is null or proposals.judged_at < date_trunc('day', ${NOW}))`;

/** Of a row of `proposals`: its ticket may still be completed. */
const IS_CURRENT: SQL = sql`(select tickets.stage = 'open' and ${IS_NOT_ARCHIVED} from tickets
  where tickets.id = proposals.ticket_id and tickets.project_id = proposals.project_id)`;

export const WAITS_FOR_APPROVAL: SQL = sql`proposals.needs_approval and not proposals.declined and ${IS_CURRENT}`;

export const proposalOf = (tx: Reader, ticketId: string): SQL | undefined =>
  and(eq(proposals.projectId, tx.projectId), eq(proposals.ticketId, ticketId));

/** A decline holds until the proposal's changes are others, unless `declined` says otherwise. */
export async function saveVerdict(
  tx: Writer,
  ticket: PlacedTicket,
  assessment: Assessment,
  declined?: boolean,
): Promise<void> {
  const { reports, refused, digest } = assessment;
  const [was] = await tx.db
    .select({ needsApproval: proposals.needsApproval, digest: proposals.digest, declined: proposals.declined })
    .from(proposals)
    .where(proposalOf(tx, ticket.id));
  // The upgrade from release 1.0 leaves the digest empty.
  const isSame = was?.digest === digest || was?.digest === "";
  const state = { needsApproval: refused.length > 0, declined: declined ?? Boolean(was?.declined && isSame) };
  const row = { ...state, reports, digest, judgedAt: NOW };
  await tx.db
    .insert(proposals)
    .values({ projectId: tx.projectId, ticketId: ticket.id, ...row })
    .onConflictDoUpdate({ target: [proposals.ticketId, proposals.projectId], set: row });
  const waits = (each?: typeof state): boolean => Boolean(each?.needsApproval && !each.declined);
  if (waits(state) && !waits(was)) raiseAttention(tx, ticket, NEEDS.approval(ticket));
  if (!waits(state)) await unblockAsDecided(tx, ticket);
}

/** Keeps a ticket from being claimed for as long as its proposal waits for an admin. Returns whether it does. */
export async function awaitDecision(tx: Writer, ticket: PlacedTicket): Promise<boolean> {
  const waits = (await tx.db.$count(proposals, and(proposalOf(tx, ticket.id), WAITS_FOR_APPROVAL))) > 0;
  if (waits) await blockUntilDecided(tx, ticket);
  return waits;
}

/** For a change to what verdicts rest on: the workspace, its guards, the settings, or one ticket's contracts. */
export async function invalidateVerdicts(tx: Writer, ticketId?: string): Promise<void> {
  const stale = await tx.db
    .update(proposals)
    .set({ judgedAt: null })
    .where(and(eq(proposals.projectId, tx.projectId), eqIfGiven(proposals.ticketId, ticketId)))
    .returning({ ticketId: proposals.ticketId });
  if (stale.length > 0) tx.afterCommit.add(refreshVerdicts);
}

/** Judges again the proposals whose verdict is stale. Those that it has no time for stay stale, for the next call. */
export async function refreshVerdicts(tenant: Tenant): Promise<void> {
  const deadline = performance.now() + (LIMITS.comparisonSeconds * 1000) / 3;
  const stale = await tenant.read((tx) =>
    tx.db
      .select({ ticketId: proposals.ticketId })
      .from(proposals)
      .where(and(eq(proposals.projectId, tx.projectId), IS_STALE, IS_CURRENT))
      .execute(),
  );
  for (const { ticketId } of stale) {
    if (performance.now() > deadline) return;
    await tenant.asServer().write((tx) => refreshVerdict(tx, ticketId));
  }
}

async function refreshVerdict(tx: Writer, ticketId: string): Promise<void> {
  if ((await tx.db.$count(proposals, and(proposalOf(tx, ticketId), IS_STALE))) === 0) return;
  const ticket = await findTicket(tx, ticketId);
  try {
    await saveVerdict(tx, ticket, await assess(tx, ticket, await proposedBy(tx, ticketId)));
  } catch (error) {
    const isLasting = error instanceof Refusal && error.code !== "conflict" && !error.details.retryAfterSeconds;
    if (!isLasting) throw error;
    // Completion is refused with this same error, which no approval mends.
    await tx.db.update(proposals).set({ needsApproval: false, judgedAt: NOW }).where(proposalOf(tx, ticketId));
    await unblockAsDecided(tx, ticket);
  }
}
