import { and, eq } from "drizzle-orm";
import { Refusal } from "../../../base/errors.js";
import { ticketPaths, tickets } from "../../../db/schema/index.js";
import { isAnyOf } from "../../../db/statement.js";
import type { Writer } from "../../core/tenant.js";
import type { Specification } from "../../specifications/specification.js";
import { plannedPathsOf, unique } from "../../tickets/parts.js";
import type { TicketRow } from "../../tickets/ticket.js";
import { runChecks } from "./checks.js";
import { loadPlan } from "./plan.js";
import { isError, showFinding } from "./review-plan.js";

/** A ticket joins a running plan only if it raises no gate error that was not there before it. */
export async function admitTicket(tx: Writer, specification: Specification, ticket: TicketRow): Promise<void> {
  const sharers = await tx.db
    .select({ id: tickets.id })
    .from(ticketPaths)
    .innerJoin(tickets, and(eq(tickets.id, ticketPaths.ticketId), eq(tickets.projectId, ticketPaths.projectId)))
    .where(
      and(
        eq(ticketPaths.projectId, tx.projectId),
        isAnyOf(ticketPaths.path, plannedPathsOf(ticket)),
        eq(tickets.specificationId, specification.id),
      ),
    );
  const plan = await loadPlan(tx, specification, unique([ticket.id, ...sharers.map(({ id }) => id)]));
  const before = await runChecks({ ...plan, tickets: plan.tickets.filter(({ id }) => id !== ticket.id) });
  const known = new Set(before.findings.map(({ message }) => message));
  const raised = (await runChecks(plan)).findings.filter((finding) => isError(finding) && !known.has(finding.message));
  if (raised.length === 0) return;
  const problems = raised.slice(0, 10).map(({ message, fix }) => `${message} ${fix}`);
  throw new Refusal(
    "gate_failed",
    `A ticket added to a running plan must be complete, and this one was not created. ${problems.join(" ")} ` +
      "Send it again with that mended, or call reopen_specification to plan freely.",
    { findings: raised.map(showFinding) },
  );
}
