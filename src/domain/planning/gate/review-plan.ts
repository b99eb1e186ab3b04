import { and, eq, getTableColumns, sql } from "drizzle-orm";
import { LIMITS } from "../../../base/limits.js";
import { justifications } from "../../../db/schema/index.js";
import { isAnyOf } from "../../../db/statement.js";
import type { Reader } from "../../core/tenant.js";
import type { Specification } from "../../specifications/specification.js";
import { type Finding, runChecks } from "./checks.js";
import { loadPlan, type Plan } from "./plan.js";

export type ShownFinding = Omit<Finding, "mend">;
export type WaivedFinding = Omit<ShownFinding, "fix"> & { waivedBecause: string; waivedBy: string };

export interface PlanReview {
  plan: Plan;
  score: number;
  findings: Finding[];
  waived: WaivedFinding[];
}

export function showFinding({ mend: _, ...finding }: Finding): ShownFinding {
  return finding;
}

export const isError = (finding: Finding): boolean => finding.severity === "error";

export async function reviewPlan(tx: Reader, specification: Specification, only?: string[]): Promise<PlanReview> {
  const plan = await loadPlan(tx, specification, only);
  const rows = await tx.db
    .select({
      ...getTableColumns(justifications),
      reason: sql<string>`left(${justifications.reason}, ${LIMITS.noticeCharacters})`,
    })
    .from(justifications)
    .where(
      and(
        eq(justifications.projectId, tx.projectId),
        eq(justifications.specificationId, specification.id),
        only && isAnyOf(justifications.entityId, [specification.id, ...plan.epics.map(({ id }) => id), ...only]),
      ),
    );
  const waivers = new Map(rows.map((row) => [`${row.entityId} ${row.check}`, row]));

  const all = await runChecks(plan);
  const findings: Finding[] = [];
  const waived: WaivedFinding[] = [];
  for (const finding of all.findings) {
    const { check, severity, entityId, message } = finding;
    const waiver = waivers.get(`${entityId} ${check}`);
    if (waiver) waived.push({ check, severity, entityId, message, waivedBecause: waiver.reason, waivedBy: waiver.by });
    else findings.push(finding);
  }
  return { plan, score: Math.floor(100 * (1 - findings.length / all.examined)), findings, waived };
}
