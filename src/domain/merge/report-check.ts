import type { Check } from "../../db/schema/index.js";
import { recordEvent } from "../core/record-event.js";
import type { Writer } from "../core/tenant.js";
import { noteCheck } from "../lifecycle/merging.js";
import { failByCheck } from "../lifecycle/send-back.js";
import { isSameCommit } from "../tickets/checks.js";
import type { Ticket } from "../tickets/ticket.js";
import { findTicket, getTicket, labelOf, numberOf, presentTicket } from "../tickets/ticket.js";

/** The end of a check's output stays on the ticket. The thread has all of a failure's. */
const OUTPUT_KEPT = 2000;

export type CheckResult = Pick<Check, "commit" | "name" | "passed" | "output" | "url"> & { ticketId: string };

/** Records a result as verified. A failure on the submitted commit sends the ticket back, as a failed attempt. */
export async function reportCheck(tx: Writer, { ticketId, ...result }: CheckResult): Promise<{ ticket: Ticket }> {
  const { name, commit, passed, output } = result;
  const ticket = await findTicket(tx, ticketId);
  const sendsBack = !passed && ticket.status === "merging" && isSameCommit(commit, ticket.commit);
  const kept = output?.slice(-OUTPUT_KEPT).toWellFormed();
  const isKnown = ticket.checks.some(
    (check) =>
      check.name === name &&
      check.commit === commit &&
      check.passed === passed &&
      check.url === result.url &&
      check.output === kept,
  );
  if (isKnown && !sendsBack) return { ticket: presentTicket(ticket) };

  const check = { ...result, output: kept, by: tx.caller.principal.name, at: new Date().toISOString() };
  const checked = await noteCheck(tx, ticket, check);
  const summary = `The check ${name} ${passed ? "passed" : "failed"} on ${commit} of ${labelOf(ticket)}`;
  recordEvent(tx, "ticket.checked", ticket, summary, { ...numberOf(ticket), name, commit, passed });
  if (sendsBack) await failByCheck(tx, checked, { ...check, output });
  return { ticket: await getTicket(tx, ticket.id) };
}
