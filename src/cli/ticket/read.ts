import { CLOSED, TICKET_STATUSES } from "../../base/vocabulary.js";
import { formatResult } from "../../diff/format/index.js";
import type { ContractReport } from "../../domain/tickets/contract-report.js";
import type { Entry } from "../../domain/tickets/thread.js";
import type { Ticket, TicketBrief } from "../../domain/tickets/ticket.js";
import { asProject } from "../find-server.js";
import { indented, type Outcome, section, table } from "../output.js";
import { forPerson } from "./refusals.js";

const OPEN = TICKET_STATUSES.filter((status) => !CLOSED.some((closed) => closed === status));
const BRIEF_FIELDS = ["ticketNumber", "title", "status"];

export async function list({ status = OPEN }: { status?: string[] }): Promise<Outcome> {
  const request = { type: "tickets", status, fields: [...BRIEF_FIELDS, "priority", "blockReason"] };
  const tickets = await asProject().all<TicketBrief & Pick<Ticket, "priority" | "blockReason">>("list", request);
  const rows = tickets.map(({ ticketNumber, status, priority, title, blockReason }) => [
    `#${ticketNumber}`,
    status,
    priority,
    blockReason ? `${title} (blocked)` : title,
  ]);
  return {
    data: { tickets },
    lines: rows.length > 0 ? table(rows) : [`No ticket is ${status === OPEN ? "open" : status.join(" or ")}.`],
  };
}

export async function show(reference: string): Promise<Outcome> {
  const server = asProject();
  const ticket = await server
    .tool<Ticket>("get", { type: "ticket", id: reference })
    .catch(forPerson({ operation: "show", ticket: reference }));
  const thread = await server.all<Entry>("list", { type: "comments", ticketId: ticket.id });
  const awaited: TicketBrief[] = [];
  for (const id of ticket.dependsOn)
    awaited.push(await server.tool("get", { type: "ticket", id, fields: BRIEF_FIELDS }));

  const lines = [
    `#${ticket.ticketNumber} ${ticket.title}`,
    ...indented(table(factsOf(ticket))),
    ...section(
      `Blocked${ticket.questionId ? ` by the question ${ticket.questionId}` : ""}`,
      linesOf(ticket.blockReason),
    ),
    ...section("Description", linesOf(ticket.description)),
    ...section("Depends on", table(awaited.map((each) => [`#${each.ticketNumber}`, each.status, each.title]))),
    ...section(
      "Criteria",
      ticket.acceptanceCriteria.map(({ id, validated, description }) => `${box(validated)} ${id} ${description}`),
    ),
    ...section(
      "Steps",
      ticket.implementation.steps.map(({ completed, title }) => `${box(completed)} ${title}`),
    ),
    ...section("Tests", table(testsOf(ticket))),
    ...ticket.contractReports.flatMap(reportLines),
    ...section(
      "Thread",
      thread.flatMap(({ createdAt, author, kind, text }) => [
        `${createdAt.slice(0, 16).replace("T", " ")} UTC, ${author} (${kind})`,
        ...indented(linesOf(text)),
      ]),
    ),
  ];
  return { data: { ticket, thread }, lines };
}

function factsOf({ claim, ...ticket }: Ticket): string[][] {
  const facts = {
    Status: ticket.status,
    "Held by": claim && `${claim.agent}, until ${claim.leaseExpiresAt}`,
    Priority: ticket.priority,
    Size: ticket.complexity,
    "Not before": ticket.notBefore,
    Assignee: ticket.assignee,
    Repository: ticket.repository,
    Branch: ticket.branch,
    Commit: ticket.commit?.slice(0, 7),
    "Pull request": ticket.pullRequests.at(-1)?.url,
    "Merged as": ticket.mergedCommits.at(-1)?.slice(0, 7),
    Tags: ticket.tags.join(", "),
  };
  return Object.entries(facts).flatMap(([name, value]) => (value ? [[name, value]] : []));
}

function testsOf({ testCommands, testResults }: Ticket): string[][] {
  const notRun = testCommands.filter((command) => !testResults.some((result) => result.command === command));
  return [
    ...testResults.map(({ command, passed, verified }) => [
      command,
      `${passed ? "passed" : "failed"}, ${verified ? "verified" : "as its agent reports"}`,
    ]),
    ...notRun.map((command) => [command, "not run"]),
  ];
}

function reportLines(report: ContractReport): string[] {
  const { path, needsApproval, approval, landedIn } = report;
  const state = landedIn === undefined ? "proposed" : `landed in revision ${landedIn}`;
  return section(`Change to ${path} (${state}${needsApproval ? ", needs approval" : ""})`, [
    ...linesOf(formatResult(report).trimEnd()),
    ...(approval ? [`Approved by ${approval.by}: ${approval.reason}`] : []),
  ]);
}

function linesOf(text: string | undefined): string[] {
  return text ? text.replaceAll("\t", "  ").split(/\r?\n/) : [];
}

function box(isTicked: boolean): string {
  return isTicked ? "[x]" : "[ ]";
}
