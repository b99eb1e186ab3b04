// For a holder, such as the runner, that leaves the work to an agent and watches over it.

import type { Writer } from "../core/tenant.js";
import { saveSession } from "../lifecycle/claims.js";
import { insertSessionToken } from "../projects/session-tokens.js";
import type { SessionReference } from "./own-session.js";
import { ownWork, requireWritable } from "./own-session.js";

export interface Renewed {
  leaseExpiresAt: string;
}

/** Unlike a report of progress, it makes no event and leaves new comments for the agent to read. */
export async function renewLease(tx: Writer, reference: Required<SessionReference>): Promise<Renewed> {
  const { ticket, session } = await ownWork(tx, reference);
  requireWritable(ticket, session);
  const { leaseExpiresAt } = await saveSession(tx, session, "active");
  return { leaseExpiresAt };
}

export async function issueSessionToken(
  tx: Writer,
  reference: Required<SessionReference>,
): Promise<Renewed & { token: string }> {
  const renewed = await renewLease(tx, reference);
  return { ...renewed, token: await insertSessionToken(tx, reference.sessionId) };
}
