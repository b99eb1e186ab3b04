import { sql } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { IS_LIVE, NOW } from "../../db/schema/index.js";
import { statement } from "../../db/statement.js";
import type { Tenant } from "../core/tenant.js";
import type { Attempt } from "../core/waiters.js";
import { requireCredential } from "../projects/credentials.js";
import { requireParents } from "../tickets/find-tickets.js";
import type { Claimed, ClaimRequest } from "./claim-ticket.js";
import { claimTicket } from "./claim-ticket.js";
import type { NothingToClaim } from "./nothing-to-claim.js";
import { nothingToClaim } from "./nothing-to-claim.js";

export interface WaitingRequest extends ClaimRequest {
  waitSeconds?: number;
}

/** In how long a lease may lapse or a date may come. No write announces either. */
const nextDue = statement()((db, { projectId }) =>
  db
    .select({
      ms: sql<number | null>`ceil(1000 * extract(epoch from least(
        (select min(lease_expires_at + interval '0') from work_sessions where project_id = ${projectId} and ${IS_LIVE}),
        (select min(not_before) from tickets where project_id = ${projectId} and stage = 'open' and not_before > ${NOW})
      ) - ${NOW}))::float8`,
    })
    .from(sql`(select) one`),
);

class CallerLeft extends Error {}

/** Claims a ticket, waiting for one if the request says so. `left` fires when nobody would get the answer. */
export async function claimOrWait(
  tenant: Tenant,
  { waitSeconds = 0, ...request }: WaitingRequest,
  left: AbortSignal,
): Promise<Claimed | NothingToClaim> {
  const claimed = await (waitSeconds > 0
    ? wait(tenant, request, waitSeconds, left)
    : tenant.write((tx) => claimTicket(tx, request)));
  // Why there is nothing is worked out after the project's lock is given back.
  return claimed ?? tenant.read((tx) => nothingToClaim(tx, request));
}

async function wait(
  tenant: Tenant,
  request: ClaimRequest,
  seconds: number,
  left: AbortSignal,
): Promise<Claimed | undefined> {
  const timeUp = new AbortController();
  const end = (): void => timeUp.abort();
  const timer = setTimeout(end, seconds * 1000);
  left.addEventListener("abort", end);
  const { resume, agent, ...filter } = request;
  const { principal, projectId } = tenant.caller;
  try {
    const first = await attempt(tenant, request, left);
    if ("got" in first) return first.got;
    if (filter.specificationId !== undefined) await tenant.read((tx) => requireParents(tx, filter));
    const claimed = await tenant.waiters.wait(projectId, {
      key: JSON.stringify([filter, principal.id]),
      attempt: () => attempt(tenant, request, left),
      signal: timeUp.signal,
    });
    // A named ticket that did not come free is refused, with the reason.
    if (claimed || left.aborted || filter.ticketId === undefined) return claimed;
    return await tenant.write((tx) => claimTicket(tx, request));
  } catch (error) {
    if (error instanceof CallerLeft) return undefined;
    throw error;
  } finally {
    clearTimeout(timer);
    left.removeEventListener("abort", end);
  }
}

async function attempt(tenant: Tenant, request: ClaimRequest, left: AbortSignal): Promise<Attempt<Claimed>> {
  let retryInMs: number | undefined;
  const got = await tenant.write(async (tx) => {
    // The date is read first: one that comes during the claim would otherwise be missed by both.
    const [[due]] = await Promise.all([nextDue(tx, {}), requireCredential(tx)]);
    retryInMs = due?.ms ?? undefined;
    const claimed = await claimTicket(tx, request).catch((error) => {
      const mayComeFree =
        error instanceof Refusal && (error.code === "already_claimed" || error.details.status === "pending");
      if (!mayComeFree) throw error;
      return undefined;
    });
    // Thrown, so that the claim is rolled back.
    if (left.aborted) throw new CallerLeft();
    return claimed;
  });
  return got ? { got } : { retryInMs };
}
