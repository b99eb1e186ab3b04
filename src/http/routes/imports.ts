import { z } from "zod";
import { TICKET_STATUSES } from "../../base/vocabulary.js";
import { ticketsFrom } from "../../domain/tickets/sources.js";
import { type App, type Context, tenantOf } from "../context.js";
import * as schemas from "./schemas.js";

const text = z.string();

const sourcedTicket = z.object({
  id: text,
  ticketNumber: z.int(),
  specificationId: text,
  epicId: text,
  status: z.enum(TICKET_STATUSES),
  source: z.object({ format: text, name: text, id: text, url: text.optional(), fingerprint: text.optional() }),
  hasWaiver: z.boolean(),
});

/** What an importer asks before it sends anything. */
export function importRoutes(app: App, context: Context): void {
  app.get(
    "/api/v1/imported",
    {
      config: { access: "read" },
      schema: {
        operationId: "listImportedTickets",
        summary: "Imported tickets, by the name of their source, in order of their numbers",
        querystring: z.object({ nameEndsWith: schemas.name, after: schemas.queryNumber.default(0) }),
        response: {
          200: z.object({
            items: z.array(sourcedTicket),
            cursor: z.int().optional().describe("Pass it as `after` for the next page"),
          }),
        },
      },
    },
    (request) => tenantOf(context, request).read((tx) => ticketsFrom(tx, request.query)),
  );
}
