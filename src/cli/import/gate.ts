// The planning gate, for work that was planned without it.
import { groupBy } from "../../base/lists.js";
import { counted } from "../../base/text.js";
import type { Server } from "../../client/server.js";
import type { BlanketWaiver } from "../../domain/planning/justify.js";
import type { PlanningStatus } from "../../domain/planning/planning-status.js";
import type { GateResult } from "../../domain/planning/session.js";
import type { Loaded } from "./load.js";

/** What a source may never have had: these texts and lists, and an order among the tasks that share a file. */
const GAPS = [
  "missing-description",
  "missing-acceptance-criteria",
  "missing-steps",
  "missing-tests",
  "file-created-twice",
  "file-used-before-created",
];

export type Review = Pick<PlanningStatus, "status" | "score" | "findings" | "waived">;

/** A plan file has a field for all of it, so what it leaves out is an omission. */
export function waiverFor({ format, name }: Loaded): BlanketWaiver | undefined {
  return format === "plan" ? undefined : { checks: GAPS, reason: `Imported from ${name}, which does not have this.` };
}

export function operate<Result>(
  server: Server,
  specificationId: string,
  type: string,
  fields: object = {},
): Promise<Result> {
  return server.tool("action_planning_session", { specificationId, operation: { type, ...fields } });
}

export function reviewOf(server: Server, specificationId: string): Promise<Review> {
  return operate(server, specificationId, "get_planning_status");
}

/** The findings that `waiver` covers. What someone has added to the specification since is not the source's gap. */
export function gapsIn(
  { findings }: Review,
  waiver: BlanketWaiver | undefined,
  imported: Set<string>,
): Review["findings"] {
  return findings.filter(({ check, entityId }) => waiver?.checks.includes(check) && imported.has(entityId));
}

export async function passGate(
  server: Server,
  specificationId: string,
  gaps: Review["findings"],
  reason?: string,
): Promise<Review> {
  for (const [check, found] of groupBy(gaps, (finding) => finding.check)) {
    await operate(server, specificationId, "justify", {
      check,
      reason,
      entityIds: [...new Set(found.map(({ entityId }) => entityId))],
    });
  }
  const { specification, ...review } = await server.tool<GateResult>("complete_planning_session", { specificationId });
  return { ...review, status: specification.status };
}

export function tally(findings: { check: string }[]): string[] {
  return [...groupBy(findings, ({ check }) => check)].map(
    ([check, { length }]) => `${check}: ${counted(length, "finding")}`,
  );
}
