import { and } from "drizzle-orm";
import type { Page } from "../../base/page.js";
import { events } from "../../db/schema/index.js";
import { eqIfGiven } from "../../db/statement.js";
import type { Reader } from "../core/tenant.js";
import { type Event, newestEvents } from "../events/read-events.js";
import { during, type ReportRequest, resolveScope } from "./scope.js";

export async function activityReport(tx: Reader, request: ReportRequest): Promise<Page<Event>> {
  const { specificationId, epicId } = await resolveScope(tx, request);
  const filter = and(
    eqIfGiven(events.specificationId, specificationId),
    eqIfGiven(events.epicId, epicId),
    during(events.createdAt, request),
  );
  return newestEvents(tx, filter, request);
}
