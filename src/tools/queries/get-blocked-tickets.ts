import { z } from "zod";
import { id, paging } from "../../base/fields.js";
import { mapPage } from "../../base/page.js";
import { blockedTickets } from "../../domain/tickets/blocked-tickets.js";
import { reading } from "../call.js";
import { defineTool } from "../core/define-tool.js";
import { fields, trimmedTo } from "../shared-fields.js";

export const getBlockedTickets = defineTool({
  name: "get_blocked_tickets",
  description: "List pending tickets, each with the reason and the unfinished tickets that it waits for.",
  role: "read",
  input: z.object({
    specificationId: id.optional(),
    heldOnly: z.boolean().optional().describe("Only those with a blockReason"),
    fields,
    ...paging(),
  }),
  bare: true,
  run: reading(async (tx, args) =>
    mapPage(await blockedTickets(tx, args), (entry) => ({ ...entry, ticket: trimmedTo(args.fields)(entry.ticket) })),
  ),
});
