import { and } from "drizzle-orm";
import type { Page } from "../../base/page.js";
import { events } from "../../db/schema/index.js";
import { eqIfGiven, isAnyOf } from "../../db/statement.js";
import type { Reader } from "../core/tenant.js";
import { type Event, newestEvents } from "../events/read-events.js";
import { locateTicket } from "../tickets/resolve-tickets.js";
import { lineageOf } from "../tickets/thread.js";
import { during, type ReportRequest, resolveScope } from "./scope.js";

export async function activityReport(tx: Reader, request: ReportRequest & { ticketId?: string }): Promise<Page<Event>> {
  const ticket = request.ticketId === undefined ? undefined : await locateTicket(tx, request.ticketId);
  const { specificationId, epicId } = await resolveScope(tx, request);
  const filter = and(
    eqIfGiven(events.specificationId, specificationId),
    eqIfGiven(events.epicId, epicId),
    ticket && isAnyOf(events.entityId, lineageOf(ticket)),
    during(events.createdAt, request),
  );
  return newestEvents(tx, filter, request);
}
