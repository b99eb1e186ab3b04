import { z } from "zod";
import { id, listOf, paging, path, text, title } from "../../base/fields.js";
import { mapPage } from "../../base/page.js";
import { COMPLEXITIES, PRIORITIES, TICKET_STATUSES } from "../../base/vocabulary.js";
import { findTickets } from "../../domain/tickets/find-tickets.js";
import { repository } from "../../domain/tickets/input.js";
import { presentTicket } from "../../domain/tickets/ticket.js";
import { reading } from "../call.js";
import { defineTool } from "../core/define-tool.js";
import { fields, trimmedTo } from "../shared-fields.js";

export const search = defineTool({
  name: "search",
  description:
    "Find tickets, best match first. Every word of query must start a word of the ticket, or be its number. " +
    "Filters combine with AND, one filter's values with OR.",
  role: "read",
  input: z.object({
    query: text.optional(),
    status: listOf(z.enum(TICKET_STATUSES), 20).optional(),
    complexity: listOf(z.enum(COMPLEXITIES), 20).optional(),
    priority: listOf(z.enum(PRIORITIES), 20).optional(),
    tags: listOf(title).optional(),
    files: listOf(path, 20).optional().describe('Globs, as "src/auth/**"'),
    repository: repository.optional(),
    assignee: title.optional(),
    specificationId: id.optional(),
    epicId: id.optional(),
    fields,
    ...paging(),
  }),
  example: { query: "login", status: ["ready"] },
  page: "items",
  run: reading(async (tx, args) =>
    mapPage(mapPage(await findTickets(tx, args), presentTicket), trimmedTo(args.fields)),
  ),
});
