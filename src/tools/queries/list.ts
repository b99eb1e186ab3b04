import { z } from "zod";
import { Refusal } from "../../base/errors.js";
import { id, listOf, paging } from "../../base/fields.js";
import { mapPage, type Page, slicePage } from "../../base/page.js";
import { quoted } from "../../base/text.js";
import { EPIC_STATUSES, SESSION_STATUSES, SPECIFICATION_STATUSES, TICKET_STATUSES } from "../../base/vocabulary.js";
import type { Reader } from "../../domain/core/tenant.js";
import { getProject, requireOwnProject } from "../../domain/projects/project.js";
import { listBlueprints } from "../../domain/specifications/blueprint.js";
import { listEpics } from "../../domain/specifications/epic.js";
import { listSpecifications } from "../../domain/specifications/specification.js";
import { findTickets, requireParents } from "../../domain/tickets/find-tickets.js";
import { repository } from "../../domain/tickets/input.js";
import { listSessions } from "../../domain/tickets/session.js";
import { lineageOf, listEntries } from "../../domain/tickets/thread.js";
import { findTicket, presentTicket, type TicketRow } from "../../domain/tickets/ticket.js";
import { reading } from "../call.js";
import { defineTool } from "../core/define-tool.js";
import { fields, trimmedTo } from "../shared-fields.js";

const input = z.object({
  type: z.enum(["projects", "specifications", "epics", "tickets", "blueprints", "work_sessions", "comments"]),
  projectId: id.optional(),
  specificationId: id.optional(),
  epicId: id.optional(),
  ticketId: id.optional().describe("For comments, work_sessions and blueprints"),
  repository: repository.optional(),
  status: listOf(id, 20).optional(),
  fields,
  ...paging(),
});

type Args = z.output<typeof input>;

function withStatus<Status extends string>(
  args: Args,
  valid: readonly Status[],
): Omit<Args, "status"> & { status?: Status[] } {
  const wrong = args.status?.find((status) => !valid.some((each) => each === status));
  if (wrong === undefined)
    return { ...args, status: args.status && valid.filter((each) => args.status?.includes(each)) };
  throw new Refusal("invalid_arguments", `${quoted(wrong)} is not a status of ${args.type}. Use: ${valid.join(", ")}.`);
}

const LISTERS: Record<Args["type"], (tx: Reader, args: Args, ticket?: TicketRow) => Promise<Page<object>>> = {
  projects: async (tx, args) => slicePage([await getProject(tx)], args),
  specifications: (tx, args) => listSpecifications(tx, withStatus(args, SPECIFICATION_STATUSES)),
  epics: (tx, args) => listEpics(tx, withStatus(args, EPIC_STATUSES)),
  tickets: async (tx, args) => mapPage(await findTickets(tx, withStatus(args, TICKET_STATUSES)), presentTicket),
  blueprints: (tx, args, ticket) => listBlueprints(tx, { ...args, ids: ticket?.blueprintIds }),
  work_sessions: (tx, args, ticket) =>
    listSessions(tx, { ...withStatus(args, SESSION_STATUSES), ticketIds: ticket && lineageOf(ticket) }),
  comments(tx, args, ticket) {
    if (ticket) return listEntries(tx, ticket, args);
    throw new Refusal("invalid_arguments", 'Comments belong to a ticket. Give its ticketId, such as "#42".');
  },
};

export const list = defineTool({
  name: "list",
  description:
    "List entities of one type as a page {items, total, nextOffset?}. Use fields to keep it short, " +
    'e.g. ["title", "status"].',
  role: "read",
  input,
  example: { type: "tickets", specificationId: "spec_…", status: ["ready"] },
  page: "items",
  run: reading(async (tx, args) => {
    requireOwnProject(tx, args.projectId);
    await requireParents(tx, args);
    const ticket = args.ticketId === undefined ? undefined : await findTicket(tx, args.ticketId);
    return mapPage(await LISTERS[args.type](tx, args, ticket), trimmedTo(args.fields));
  }),
});
