import type { Page } from "../../base/page.js";
import { counted } from "../../base/text.js";
import { SPECIFICATION_STATUSES } from "../../base/vocabulary.js";
import type { WaitingProposal } from "../../domain/contracts/approvals.js";
import type { Project } from "../../domain/projects/project.js";
import type { AttentionItem } from "../../domain/reports/attention.js";
import type { Blocker } from "../../domain/reports/blockers.js";
import type { ImplementationReport } from "../../domain/reports/implementation.js";
import type { SessionsReport } from "../../domain/reports/sessions.js";
import type { Specification } from "../../domain/specifications/specification.js";
import type { Ticket } from "../../domain/tickets/ticket.js";
import { asProject } from "../find-server.js";
import { needsPersonLines } from "../needs-person.js";
import { andMore, firstLineOf, labelOf, type Outcome, section, table } from "../output.js";

const OPEN = SPECIFICATION_STATUSES.filter((status) => status !== "completed" && status !== "archived");
const SPECIFICATION_FIELDS = ["title", "status", "progress", "ticketCount", "completedTicketCount"] as const;
const TICKET_FIELDS = ["ticketNumber", "title", "priority", "complexity"] as const;
const MERGING_FIELDS = ["ticketNumber", "title", "branch", "pullRequests"] as const;

type MergingTicket = Pick<Ticket, "id" | (typeof MERGING_FIELDS)[number]>;
type ShownSpecification = Pick<Specification, "id" | (typeof SPECIFICATION_FIELDS)[number]>;
type ShownTicket = Pick<Ticket, "id" | (typeof TICKET_FIELDS)[number]>;

export async function status(): Promise<Outcome> {
  const server = asProject();
  const project = await server.tool<Project>("get", { type: "project" });
  const report = <Result>(type: string, limit: number): Promise<Result> =>
    server.tool("get_report", { type, scope: "project", scopeId: project.id, limit });
  const [{ ticketCount, counts }, specifications, sessions, proposals, blockers, next, attention, merging] =
    await Promise.all([
      report<ImplementationReport>("implementation", 1),
      server.tool<Page<ShownSpecification>>("list", {
        type: "specifications",
        status: OPEN,
        fields: SPECIFICATION_FIELDS,
      }),
      report<SessionsReport>("sessions", 20),
      server.tool<Page<WaitingProposal>>("workspace", { operation: "proposals" }),
      report<Page<Blocker>>("blockers", 5),
      server.tool<ShownTicket[]>("get_next_actionable_tickets", { fields: TICKET_FIELDS }),
      report<Page<AttentionItem>>("attention", 20),
      server.tool<Page<MergingTicket>>("list", {
        type: "tickets",
        status: ["merging"],
        fields: MERGING_FIELDS,
        limit: 20,
      }),
    ]);
  const active = { items: sessions.workSessions, total: sessions.total };
  const approvals = { items: proposals.items.map(({ ticket }) => ticket), total: proposals.total };
  const holdingUp = blockers.items.filter(({ waiting }) => waiting > 0);
  const ready = { items: next, total: counts.ready };

  const lines = [
    `${project.name} (${project.id}) at ${server.url}`,
    ticketCount + counts.cancelled === 0
      ? "No tickets yet. Ask an agent to plan a feature, or use specyard ticket create or specyard import."
      : tally(ticketCount, counts),
    ...needsPersonLines(attention),
    ...listed("Open specifications", specifications, (each) => [
      each.id,
      each.status.replaceAll("_", " "),
      `${each.completedTicketCount}/${each.ticketCount}`,
      each.title,
    ]),
    ...listed("Being worked on", active, (each) => [labelOf(each), each.agent, leaseLeft(each.leaseExpiresAt)]),
    ...listed("Waiting for a merge", merging, (each) => [
      labelOf(each),
      each.pullRequests.at(-1)?.url ?? each.branch ?? "",
    ]),
    ...listed("Holding up the most", { items: holdingUp, total: holdingUp.length }, (each) => [
      labelOf(each),
      `${each.waiting} waiting`,
      firstLineOf(each.reason),
    ]),
    ...listed("Ready next", ready, (each) => [labelOf(each), `${each.priority} priority`, `${each.complexity} size`]),
  ];
  return {
    data: { project, ticketCount, counts, specifications, approvals, active, blockers, ready, attention, merging },
    lines,
  };
}

/** Cancelled tickets are not part of `ticketCount`, so they stand apart. */
function tally(ticketCount: number, counts: ImplementationReport["counts"]): string {
  const merging = counts.merging > 0 ? `, ${counts.merging} merging` : "";
  const cancelled = counts.cancelled > 0 ? ` (and ${counts.cancelled} cancelled)` : "";
  const open = `${counts.active} active, ${counts.ready} ready, ${counts.pending} pending`;
  return `${counted(ticketCount, "ticket")}: ${counts.done} done, ${open}${merging}${cancelled}`;
}

function listed<Item>(heading: string, { items, total }: Page<Item>, cells: (item: Item) => string[]): string[] {
  return section(heading, [...table(items.map(cells)), ...andMore(total, items.length)]);
}

function leaseLeft(expiresAt: string): string {
  return `lease ends in ${Math.max(0, Math.ceil((Date.parse(expiresAt) - Date.now()) / 60_000))} min`;
}
