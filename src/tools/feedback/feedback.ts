import { z } from "zod";
import { id, paging, text, title } from "../../base/fields.js";
import { FEEDBACK_CATEGORIES, FEEDBACK_STATUSES } from "../../base/vocabulary.js";
import { getFeedback, listFeedback, resolveFeedback, submitFeedback } from "../../domain/feedback/feedback.js";
import { reading, writing } from "../call.js";
import { defineAction, defineOperations } from "../core/define-tool.js";

const category = z.enum(FEEDBACK_CATEGORIES);

export const feedback = defineOperations({
  name: "feedback",
  description:
    "Leave the team a bug, idea or question that is no ticket: submit (category, summary), list, get (id), resolve (id, answer).",
  selector: "operation",
  operations: {
    submit: defineAction({
      role: "write",
      input: z.object({ category, summary: title, details: text.optional() }),
      example: { category: "question", summary: "Should lockouts send an email?" },
      run: writing(submitFeedback),
    }),
    list: defineAction({
      role: "read",
      input: z.object({ status: z.enum(FEEDBACK_STATUSES).optional(), category: category.optional(), ...paging() }),
      bare: true,
      run: reading(listFeedback),
    }),
    get: defineAction({ role: "read", input: z.object({ id }), run: reading((tx, args) => getFeedback(tx, args.id)) }),
    resolve: defineAction({
      role: "write",
      input: z.object({ id, answer: text.optional(), ticketId: id.optional() }),
      run: writing(resolveFeedback),
    }),
  },
});
