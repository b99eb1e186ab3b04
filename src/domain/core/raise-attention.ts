import type { AttentionKind } from "../../base/vocabulary.js";
import type { Outbox, Subject } from "./record-event.js";
import { recordEvent } from "./record-event.js";

/** Something that waits for a person. `path` is the board's page on which they settle it. */
export interface Need {
  kind: AttentionKind;
  summary: string;
  path: string;
}

/** The report works out what needs a person from the data. This says so at the moment that an item appears there. */
export function raiseAttention(outbox: Outbox, subject: Subject, { kind, summary, path }: Need): void {
  recordEvent(outbox, "attention.raised", subject, summary, { kind, path });
}

type Named = { ticketNumber: number; title: string };

const onTicket = (kind: AttentionKind, { ticketNumber, title }: Named, what: string): Need => ({
  kind,
  summary: `#${ticketNumber} ${title} ${what}`,
  path: `/tickets/${ticketNumber}`,
});

/** How each item is worded, for the report and for the event alike. */
export const NEEDS = {
  question: (ticket: Named, question: string): Need => onTicket("question", ticket, `asks: ${question}`),
  failing: (ticket: Named, reason: string): Need => onTicket("failing", ticket, `is blocked. ${reason}`),
  abandoned: (ticket: Named, agent: string): Need => onTicket("abandoned", ticket, `was abandoned by ${agent}`),
  merge: (ticket: Named): Need => onTicket("merge", ticket, "has waited over a day for its merge"),
  approval: (ticket: Named): Need => onTicket("approval", ticket, "proposes a breaking change"),
  feedback: (question: string): Need => ({
    kind: "question",
    summary: `Feedback asks: ${question}`,
    path: "/feedback",
  }),
  review: ({ id, title }: { id: string; title: string }): Need => ({
    kind: "review",
    summary: `${title} waits for its review`,
    path: `/specifications/${id}/review`,
  }),
  contractBroken: (revision: number, summary: string): Need => ({
    kind: "contract_broken",
    summary,
    path: `/workspace/compare?from=${revision - 1}&to=${revision}`,
  }),
};
