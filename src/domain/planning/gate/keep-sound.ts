import { eq, sql } from "drizzle-orm";
import { Refusal } from "../../../base/errors.js";
import { MAX_PAGE } from "../../../base/fields.js";
import { unique } from "../../../base/lists.js";
import { tickets } from "../../../db/schema/index.js";
import { textArray } from "../../../db/statement.js";
import type { Reader, Writer } from "../../core/tenant.js";
import type { Specification } from "../../specifications/specification.js";
import { getSpecification } from "../../specifications/specification.js";
import { ticketsAmong } from "../../tickets/tickets-among.js";
import type { Finding } from "./checks.js";
import { isError, reviewPlan, showFinding } from "./review-plan.js";

const FINDINGS_NAMED = 10;

/** An empty epic holds up no agent, and is how a new one begins and how the last ticket leaves it. */
const HARMLESS = ["empty-epic", "empty-specification"];

/** A ticket can have one finding about each of its files, and one of each other kind. */
const keyOf = ({ check, entityId, message }: Finding): string =>
  [check, entityId, check.startsWith("file-") ? message : ""].join(" ");

async function errorsIn(tx: Reader, specificationId: string, only?: string[]): Promise<Finding[]> {
  const { findings } = await reviewPlan(tx, await getSpecification(tx, specificationId), only);
  return findings.filter((finding) => isError(finding) && !HARMLESS.includes(finding.check));
}

/** What a change touched: tickets that it made, tickets that it edited, or the order of the whole plan. */
export type Touched = { created?: string[]; edited?: string[] } | "order";

/** A change to a plan that has passed the gate must raise no error that was not there before it. */
export async function keepPlanSound(tx: Writer, { id, kind, status }: Specification, touched: Touched): Promise<void> {
  if (!tx.settings.planningGate || kind === "inbox" || status === "planning") return;
  const { created = [], edited = [] } = touched === "order" ? {} : touched;
  const only = touched === "order" ? undefined : await withSharers(tx, id, [...created, ...edited]);
  let raised = await errorsIn(tx, id, only);
  if (raised.some(({ entityId }) => !created.includes(entityId))) {
    // Outside the transaction, the plan is still as it was.
    const before = tx.outside(`errors of ${id}`, (tenant) => tenant.read((read) => errorsIn(read, id)));
    const known = new Set(before.map(keyOf));
    raised = raised.filter((finding) => !known.has(keyOf(finding)));
  }
  if (raised.length === 0) return;
  const problems = raised.slice(0, FINDINGS_NAMED).map(({ message, fix }) => `${message} ${fix}`);
  throw new Refusal(
    "gate_failed",
    `A running plan must stay complete, so nothing was changed. ${problems.join(" ")} ` +
      "Send it again with that mended, or call reopen_specification to plan freely.",
    { findings: raised.slice(0, MAX_PAGE).map(showFinding) },
  );
}

/** These tickets, and those of the specification that plan one of their files. */
async function withSharers(tx: Reader, specificationId: string, ticketIds: string[]): Promise<string[]> {
  if (ticketIds.length === 0) return [];
  const planned = sql`project_id = ${tx.projectId} and origin = 'planned'`;
  const sharing = sql`select distinct found.ticket_id from (
    select distinct path from ticket_paths where ticket_id = any(${textArray(ticketIds)}) and ${planned}) own, lateral (
    select ticket_id from ticket_paths where path = own.path and ${planned} offset 0) found`;
  const sharers = await tx.db
    .select({ id: tickets.id })
    .from(ticketsAmong(tx.projectId, sharing))
    .where(eq(tickets.specificationId, specificationId));
  return unique([...ticketIds, ...sharers.map(({ id }) => id)]);
}
