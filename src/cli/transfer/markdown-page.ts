// A specification as a Markdown page. It holds no time of its own, so it changes only when the specification does.
// Users' text is escaped or fenced: it can add no heading, box, link, image or HTML.

import { groupBy } from "../../base/lists.js";
import { counted } from "../../base/text.js";
import { code, literal, prose } from "../../diff/format/markdown-text.js";
import type { Blueprint } from "../../domain/specifications/blueprint.js";
import type { Epic } from "../../domain/specifications/epic.js";
import type { Specification } from "../../domain/specifications/specification.js";
import type { Ticket } from "../../domain/tickets/ticket.js";
import { indented } from "../output.js";

export interface Contents {
  specification: Specification;
  epics: Epic[];
  tickets: Ticket[];
  blueprints: Blueprint[];
}

/** On one line, where it may stand at the start of a paragraph or a list item. */
function inline(text: string): string {
  return prose(text.replace(/\s+/g, " ").trim()).replace(/^[-+=]|(?<=^\d+)[.)]/, "\\$&");
}

/** A paragraph where the text is one line, and otherwise a fence, in which it reads as it was written. */
function block(text: string | undefined): string[] {
  if (!text?.trim()) return [];
  const lines = text.trim().split(/\r\n?|\n/);
  if (lines.length === 1) return ["", inline(text)];
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return ["", `${fence}markdown`, ...lines.map((line) => line.replace(/(?!\t)\p{Cc}/gu, "\uFFFD")), fence];
}

function list(label: string, items: string[]): string[] {
  return items.length === 0 ? [] : ["", label, "", ...items];
}

function factsOf(ticket: Ticket, numbers: Map<string, number>): string[] {
  const { status, priority, complexity, assignee, notBefore, blockReason, tags, dependsOn, source } = ticket;
  const inside = dependsOn.flatMap((id) => numbers.get(id) ?? []).sort((a, b) => a - b);
  const outside = dependsOn.length - inside.length;
  const awaited = [
    ...inside.map((number) => `ticket ${number}`),
    ...(outside > 0 ? [`${counted(outside, "ticket")} of other specifications`] : []),
  ];
  return [
    `Ticket ${ticket.ticketNumber}: ${status}, ${priority} priority, ${complexity}.`,
    awaited.length > 0 && `After ${awaited.join(", ")}.`,
    notBefore && `Not before ${notBefore.replace("T00:00:00.000Z", "")}.`,
    assignee && `Assigned to ${inline(assignee)}.`,
    tags.length > 0 && `Tags: ${tags.map(literal).join(", ")}.`,
    source && source.format !== "plan" && `From ${literal(source.url ?? source.name)}.`,
    blockReason && `Blocked: ${inline(blockReason)}`,
  ].filter((fact) => typeof fact === "string");
}

function ticketLines(ticket: Ticket, numbers: Map<string, number>): string[] {
  const { title, status, description, acceptanceCriteria, implementation, testCommands, contracts } = ticket;
  const criteria = acceptanceCriteria.map(({ description, validated, waivedBecause }) => {
    const verdict = waivedBecause ? ` (waived: ${inline(waivedBecause)})` : validated ? " (met)" : "";
    return `- ${inline(description)}${verdict}`;
  });
  const steps = implementation.steps.flatMap(({ title, completed, detail, files }) => [
    `- [${completed ? "x" : " "}] ${inline(title)}`,
    ...indented([...files.map(({ path, action }) => `- ${action} ${literal(path)}`), ...block(detail)]),
  ]);
  return [
    "",
    status === "cancelled" ? `- [ ] ~~${inline(title)}~~` : `- [${status === "done" ? "x" : " "}] ${inline(title)}`,
    ...indented([
      "",
      factsOf(ticket, numbers).join(" "),
      ...block(description),
      ...list("Acceptance criteria:", criteria),
      ...list("Steps:", steps),
      ...list(
        "Tests:",
        testCommands.map((command) => `- ${code(command)}`),
      ),
      ...list(
        "Contracts:",
        contracts.map(({ path, role }) => `- ${role} ${literal(path)}`),
      ),
    ]),
  ];
}

export function markdownPage({ specification, epics, tickets, blueprints }: Contents): string {
  const { title, status, description, ticketCount, completedTicketCount, goals, requirements, guardrails } =
    specification;
  const numbers = new Map(tickets.map(({ id, ticketNumber }) => [id, ticketNumber]));
  const byEpic = groupBy(tickets, ({ epicId }) => epicId);
  const lists = Object.entries({ Goals: goals, Requirements: requirements, Guardrails: guardrails });
  const lines = [
    `# ${inline(title)}`,
    "",
    `Status: ${status.replaceAll("_", " ")}. ${completedTicketCount} of ${counted(ticketCount, "ticket")} done.`,
    ...block(description),
    ...lists.flatMap(([name, items]) =>
      list(
        `## ${name}`,
        items.map((item) => `- ${inline(item)}`),
      ),
    ),
    ...epics.flatMap((epic) => [
      "",
      `## ${inline(epic.title)}`,
      ...block(epic.description),
      ...(byEpic.get(epic.id) ?? []).flatMap((ticket) => ticketLines(ticket, numbers)),
    ]),
    ...blueprints.flatMap((blueprint) => ["", `## Blueprint: ${inline(blueprint.title)}`, ...block(blueprint.content)]),
  ];
  return `${lines.join("\n")}\n`;
}
