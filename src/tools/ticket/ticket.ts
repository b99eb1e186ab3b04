import { z } from "zod";
import { id, listOf, text, title } from "../../base/fields.js";
import { LIMITS } from "../../base/limits.js";
import { cancel, reopen } from "../../domain/backlog/cancel-or-reopen.js";
import { answer, comment } from "../../domain/backlog/comment.js";
import { fileTicket } from "../../domain/backlog/create-ticket.js";
import { editTicket } from "../../domain/backlog/edit-ticket.js";
import { splitTicket } from "../../domain/backlog/split-ticket.js";
import type { Writer } from "../../domain/core/tenant.js";
import { reportCheck } from "../../domain/merge/report-check.js";
import { reportMerge } from "../../domain/merge/report-merge.js";
import * as input from "../../domain/tickets/input.js";
import type { Ticket } from "../../domain/tickets/ticket.js";
import { briefOf } from "../../domain/tickets/ticket.js";
import type { Call } from "../call.js";
import { writing } from "../call.js";
import { defineAction, defineOperations, narrowed } from "../core/define-tool.js";
import { generalEditFields } from "../planning/general-edit-fields.js";
import { editedPartOf, showClaim } from "../work/show-work.js";

/** An agent is told always to send its sessionId, so every operation on a ticket takes one. */
const call = z.object({ ticketId: id, sessionId: id.optional(), agent: title.optional() });

/** Answers with the ticket, or for a worker with what the write changed. */
function changing<Args, Result extends { ticket: Ticket }>(useCase: (tx: Writer, args: Args) => Promise<Result>) {
  return async (args: Args, context: Call): Promise<object> => {
    const result = await writing(useCase)(args, context);
    return context.brief ? { ...result, ticket: briefOf(result.ticket) } : result;
  };
}

const operations = {
  create: defineAction({
    role: "write",
    input: z.object({
      ...input.ticketInput.shape,
      epicId: id.optional(),
      discoveredFrom: id.optional(),
      claim: z.boolean().optional(),
      agent: title.optional(),
    }),
    example: { title: "Fix the typo in the README", claim: true },
    async run(args, context: Call) {
      const result = await writing(fileTicket)(args, context);
      if ("sessionId" in result) return showClaim(result, context);
      return context.brief ? { ticket: briefOf(result.ticket) } : result;
    },
  }),
  edit: defineAction({
    role: "write",
    input: call.extend({
      ...generalEditFields,
      addCriteria: listOf(input.criterionInput).optional(),
      removeCriteria: listOf(id).optional(),
      addTests: listOf(input.testCommand).optional(),
      removeTests: listOf(input.testCommand).optional(),
      addDependsOn: listOf(id).optional(),
      removeDependsOn: listOf(id).optional(),
      reason: text.optional(),
    }),
    example: { ticketId: "#7", priority: "critical", addDependsOn: ["#3"], removeCriteria: ["ac-1"] },
    async run(args, context: Call) {
      const { ticket } = await writing(editTicket)(args, context);
      return { ticket: context.brief ? editedPartOf(ticket, args) : ticket };
    },
  }),
  split: defineAction({
    role: "write",
    input: call.extend({ tickets: listOf(input.ticketInput, LIMITS.partsPerSplit).min(1), reason: text.optional() }),
    example: {
      ticketId: "#7",
      tickets: [
        { key: "a", title: "Count failures", acceptanceCriteria: ["…"], steps: ["…"] },
        { title: "Answer 429", acceptanceCriteria: ["…"], steps: ["…"], dependsOn: ["a"] },
      ],
    },
    async run(args, context: Call) {
      const { tickets } = await writing(splitTicket)(args, context);
      return { tickets: context.brief ? tickets.map(briefOf) : tickets };
    },
  }),
  cancel: defineAction({
    role: "write",
    input: call.extend({ reason: text }),
    example: { ticketId: "#7", reason: "The gateway does this already." },
    run: changing(cancel),
  }),
  reopen: defineAction({
    role: "write",
    input: call.extend({ reason: text }),
    example: { ticketId: "#7", reason: "Its test fails on main." },
    run: changing(reopen),
  }),
  comment: defineAction({
    role: "write",
    input: call.extend({ text }),
    example: { ticketId: "#7", text: "Use the limiter in src/http." },
    run: changing(comment),
  }),
  answer: defineAction({
    role: "write",
    input: call.extend({ text, questionId: id.optional(), blockedAt: input.instant.optional() }),
    example: { ticketId: "#7", text: "30 days." },
    run: changing(answer),
  }),
  merged: defineAction({
    role: "ci",
    input: z.object({ ticketId: id, commit: id }),
    example: { ticketId: "#7", commit: "9fceb02" },
    run: changing(reportMerge),
  }),
  check: defineAction({
    role: "ci",
    input: z.object({
      ticketId: id,
      commit: id,
      name: title,
      passed: z.boolean(),
      output: z.string().max(LIMITS.textCharacters).optional(),
      url: z
        .url({ protocol: /^https?$/ })
        .max(2000)
        .optional(),
    }),
    example: { ticketId: "#7", commit: "9fceb02", name: "npm test", passed: false, output: "1 failed" },
    run: changing(reportCheck),
  }),
};

const texts = listOf(text);

export const ticket = defineOperations({
  name: "ticket",
  description:
    "Everyday changes, also to a running plan. create: a title is enough, and claim: true starts work on it (with epicId " +
    "it joins a plan, and needs description, acceptanceCriteria and steps). The rest take ticketId. edit. split (tickets: " +
    "each part needs acceptanceCriteria and steps; dependsOn takes their keys). cancel and reopen (reason). " +
    "comment (text). answer (text) settles a blocked ticket's question.",
  selector: "operation",
  operations,
  // All the fields in full would be twice the size. Criteria and steps show their plain form.
  shortened: {
    key: false,
    blueprintIds: false,
    blockedAt: false,
    acceptanceCriteria: texts,
    steps: texts,
    addCriteria: texts,
    removeCriteria: texts.describe('By id, as "ac-1"'),
    tickets: listOf(
      z
        .object({
          title,
          key: id,
          description: text,
          acceptanceCriteria: texts,
          steps: texts,
          testCommands: texts,
          dependsOn: texts,
        })
        .partial()
        .required({ title: true }),
    ),
  },
});

export const ticketForWorkers = narrowed(ticket, {
  description:
    "create files a ticket: a title is enough, and claim: true starts work on it. The rest take ticketId. split (tickets: " +
    "each part needs acceptanceCriteria and steps). cancel and reopen (reason). comment and answer (text). edit.",
  operations: ["create", "edit", "split", "cancel", "reopen", "comment", "answer"],
  hidden: [
    "complexity",
    "estimatedMinutes",
    "tags",
    "addTags",
    "removeTags",
    "clear",
    "epicId",
    "addTests",
    "removeTests",
    "notBefore",
    "assignee",
    "repository",
    "questionId",
    "contracts",
  ],
});
