import { and, eq, type SQL, sql } from "drizzle-orm";
import type { AnyPgColumn } from "drizzle-orm/pg-core";
import { Refusal } from "../../base/errors.js";
import type { Paging } from "../../base/page.js";
import { tickets } from "../../db/schema/index.js";
import { eqIfGiven } from "../../db/statement.js";
import type { Reader } from "../core/tenant.js";
import { requireOwnProject } from "../projects/project.js";
import { getEpic } from "../specifications/epic.js";
import { getSpecification } from "../specifications/specification.js";

export interface ReportRequest extends Paging {
  scope?: "project" | "specification" | "epic";
  scopeId?: string;
  since?: string;
  until?: string;
}

export interface ReportScope {
  specificationId?: string;
  epicId?: string;
}

export async function resolveScope(tx: Reader, { scope, scopeId }: ReportRequest): Promise<ReportScope> {
  const kind =
    scope ?? (scopeId?.startsWith("spec_") ? "specification" : scopeId?.startsWith("epic_") ? "epic" : "project");
  if (kind === "project") {
    requireOwnProject(tx, scopeId);
    return {};
  }
  if (scopeId === undefined) {
    throw new Refusal("invalid_arguments", `scopeId is missing. Find the ${kind}'s id with list({type: "${kind}s"}).`);
  }
  if (kind === "specification") return { specificationId: (await getSpecification(tx, scopeId)).id };
  const epic = await getEpic(tx, scopeId);
  return { specificationId: epic.specificationId, epicId: epic.id };
}

export function ticketsIn(tx: Reader, { specificationId, epicId }: ReportScope): SQL | undefined {
  return and(
    eq(tickets.projectId, tx.projectId),
    eqIfGiven(tickets.specificationId, specificationId),
    eqIfGiven(tickets.epicId, epicId),
  );
}

/** A day without a time counts whole, in UTC. */
export function during(column: AnyPgColumn, { since, until }: ReportRequest): SQL | undefined {
  const end = until?.includes("T") ? until : `${until}T23:59:59.999Z`;
  return and(
    since === undefined ? undefined : sql`${column} >= to_timestamp(${Date.parse(since) / 1000})`,
    until === undefined ? undefined : sql`${column} <= to_timestamp(${Date.parse(end) / 1000})`,
  );
}
