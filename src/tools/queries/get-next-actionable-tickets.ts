import { z } from "zod";
import { paging } from "../../base/fields.js";
import { readyTickets } from "../../domain/tickets/ready-tickets.js";
import { presentTicket } from "../../domain/tickets/ticket.js";
import { reading } from "../call.js";
import { defineTool } from "../core/define-tool.js";
import { fields, readyFilter, trimmedTo } from "../shared-fields.js";

export const getNextActionableTickets = defineTool({
  name: "get_next_actionable_tickets",
  description:
    "Look at the tickets that are ready, smallest first by default. This claims nothing: to take one, call start_work_session.",
  role: "read",
  input: z.object({ ...readyFilter, fields, ...paging(5) }),
  bare: true,
  run: reading(async (tx, args) => {
    const { items, nextOffset } = await readyTickets(tx, args);
    return { items: items.map(presentTicket).map(trimmedTo(args.fields)), nextOffset };
  }),
});
