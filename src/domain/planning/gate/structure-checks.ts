import { quoted } from "../../../base/text.js";
import { isUnclaimed } from "../../tickets/ticket.js";
import { type Check, eachTicket } from "./check.js";
import type { PlannedTicket } from "./plan.js";

const LONGEST_MINUTES = 480;
const MOST_STEPS = 20;

const nameOf = (ticket: PlannedTicket): string => `#${ticket.ticketNumber} ${quoted(ticket.title)}`;

export const emptySpecification: Check = {
  severity: "error",
  run: ({ specification, epics }) => [
    epics.length === 0 && {
      entityId: specification.id,
      message: "The specification has no epics.",
      fix: "Add the plan with import_plan, or start with create_epic.",
      mend: {
        type: "import_plan",
        epics: [
          {
            title: "…",
            description: "…",
            tickets: [{ key: "a", title: "…", description: "…", acceptanceCriteria: ["…"], steps: [{ title: "…" }] }],
          },
        ],
      },
    },
  ],
};

export const emptyEpic: Check = {
  severity: "error",
  run: ({ epics }) =>
    epics.map(
      ({ id, title, ticketCount }) =>
        ticketCount === 0 && {
          entityId: id,
          message: `The epic ${quoted(title)} has no tickets.`,
          fix: "Add one with create_ticket, or remove the epic with delete_epic.",
          mend: {
            type: "create_ticket",
            epicId: id,
            title: "…",
            description: "…",
            acceptanceCriteria: ["…"],
            steps: [{ title: "…" }],
          },
        },
    ),
};

const undescribedTickets = eachTicket(
  (ticket) =>
    !ticket.described && {
      message: `${nameOf(ticket)} has no description.`,
      fix: "Say what to build and why in its description.",
      mend: { type: "ticket_general_actions", ticketId: ticket.id, description: "…" },
    },
);

export const missingDescription: Check = {
  severity: "error",
  run: (plan) => [
    !plan.specification.described && {
      entityId: plan.specification.id,
      message: "The specification has no description.",
      fix: "Give it one with update_spec.",
      mend: { type: "update_spec", description: "…" },
    },
    ...plan.epics.map(
      ({ id, title, described }) =>
        !described && {
          entityId: id,
          message: `The epic ${quoted(title)} has no description.`,
          fix: "Give it one with update_epic.",
          mend: { type: "update_epic", epicId: id, description: "…" },
        },
    ),
    ...undescribedTickets(plan),
  ],
};

export const missingAcceptanceCriteria: Check = {
  severity: "error",
  run: eachTicket(
    (ticket) =>
      ticket.criteria === 0 && {
        message: `${nameOf(ticket)} has no acceptance criteria.`,
        fix: "Give it acceptanceCriteria: what must be true when it is done.",
        mend: { type: "ticket_criteria_actions", ticketId: ticket.id, add: ["…"] },
      },
  ),
};

export const missingSteps: Check = {
  severity: "error",
  run: eachTicket(
    (ticket) =>
      ticket.stepCount === 0 && {
        message: `${nameOf(ticket)} has no steps.`,
        fix: "Give it steps, each with the files that it touches.",
        mend: {
          type: "ticket_step_actions",
          ticketId: ticket.id,
          add: [{ title: "…", files: [{ path: "…", action: "modify" }] }],
        },
      },
  ),
};

export const missingTests: Check = {
  severity: "warning",
  run: eachTicket(
    (ticket) =>
      ticket.tests === 0 && {
        message: `${nameOf(ticket)} has no test command.`,
        fix: "Give it testCommands that must pass before it is done.",
        mend: { type: "ticket_test_actions", ticketId: ticket.id, add: ["…"] },
      },
  ),
};

export const oversizedTicket: Check = {
  severity: "warning",
  run: eachTicket((ticket) => {
    const isOversized =
      ticket.complexity === "xlarge" ||
      (ticket.estimatedMinutes ?? 0) > LONGEST_MINUTES ||
      ticket.stepCount > MOST_STEPS;
    return (
      isOversized && {
        message: `${nameOf(ticket)} is xlarge, over ${LONGEST_MINUTES} minutes or over ${MOST_STEPS} steps.`,
        fix: "Split it into tickets that an agent can finish in one run, or justify it.",
        mend: { type: "justify", entityId: ticket.id, check: "oversized-ticket", reason: "…" },
      }
    );
  }),
};

export const duplicateTitle: Check = {
  severity: "warning",
  run: (plan) => {
    const keyOf = ({ title }: PlannedTicket): string => title.toLowerCase().replace(/\s+/g, " ");
    const lockedFirst = plan.tickets.toSorted((a, b) => Number(isUnclaimed(a)) - Number(isUnclaimed(b)));
    const firsts = new Map(lockedFirst.reverse().map((ticket) => [keyOf(ticket), ticket]));
    return eachTicket((ticket) => {
      const first = firsts.get(keyOf(ticket)) ?? ticket;
      return (
        first !== ticket && {
          message: `${nameOf(ticket)} has the same title as #${first.ticketNumber}.`,
          fix: "Say in its title how it differs, or remove it with delete_ticket.",
          mend: { type: "ticket_general_actions", ticketId: ticket.id, title: "…" },
        }
      );
    })(plan);
  },
};

export const unlinkedBlueprint: Check = {
  severity: "warning",
  run: ({ blueprints, tickets }) => {
    const linked = new Set(tickets.flatMap((ticket) => ticket.blueprintIds));
    return blueprints.map(
      ({ id, title }) =>
        !linked.has(id) && {
          entityId: id,
          message: `No ticket links to the blueprint ${quoted(title)}, so no agent will be shown it.`,
          fix: "Link it with link_blueprint_to_tickets, or remove it with delete_blueprint.",
          mend: { type: "link_blueprint_to_tickets", blueprintId: id, ticketIds: ["…"] },
        },
    );
  },
};

export const unknownContract: Check = {
  severity: "warning",
  run: ({ tickets }) =>
    tickets.filter(isUnclaimed).flatMap((ticket) => [
      ...Array<false>(ticket.contractCount - ticket.unknownContracts.length).fill(false),
      ...ticket.unknownContracts.map((path) => ({
        entityId: ticket.id,
        message: `${nameOf(ticket)} names the contract ${path}, which is not in the workspace.`,
        fix: `Upload today's version with workspace({operation: "put", path, content}), or justify it if the document is new.`,
        mend: { type: "justify", entityId: ticket.id, check: "unknown-contract", reason: "…" },
      })),
    ]),
};
