import { and } from "drizzle-orm";
import { events } from "../../db/schema/index.js";
import { eqIfGiven } from "../../db/statement.js";
import type { Page } from "../../page.js";
import { type Event, newestEvents } from "../events/read-events.js";
import type { Reader } from "../tenant.js";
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
