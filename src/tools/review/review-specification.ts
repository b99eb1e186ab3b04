import { z } from "zod";
import { id, listOf, paging, text } from "../../base/fields.js";
import { dossier } from "../../domain/review/dossier.js";
import * as review from "../../domain/review/review.js";
import { getSpecification } from "../../domain/specifications/specification.js";
import { reading, writing } from "../call.js";
import { defineAction, defineOperations } from "../core/define-tool.js";

const decision = z.object({ specificationId: id, notes: text.optional() });
const pageOfTickets = z.object({ specificationId: id, ...paging() });

export const reviewSpecification = defineOperations({
  name: "review_specification",
  description:
    "Review a specification whose tickets are all done. start opens the review and returns the evidence and what was dropped (show " +
    "only reads it). Then request_changes (ticketIds and notes, or tickets) sends tickets back to work, or approve (usually an admin's) " +
    "and then complete close it. archive is an admin's.",
  selector: "action",
  operations: {
    start: defineAction({
      role: "write",
      input: pageOfTickets,
      example: { specificationId: "spec_…" },
      page: "tickets",
      rest: 'Call this tool with the action "show".',
      run: writing(review.startReview),
    }),
    show: defineAction({
      role: "read",
      input: pageOfTickets,
      page: "tickets",
      run: reading(async (tx, args) => dossier(tx, await getSpecification(tx, args.specificationId), args)),
    }),
    request_changes: defineAction({
      role: "write",
      input: decision.extend({
        ticketIds: listOf(id).optional(),
        tickets: listOf(z.object({ ticketId: id, notes: text })).optional(),
      }),
      example: { specificationId: "spec_…", ticketIds: ["#7"], notes: "The limit must be per account." },
      run: writing(review.requestChanges),
    }),
    approve: defineAction({
      role: "write",
      input: decision.extend({ digest: id.optional() }),
      run: writing(review.approveReview),
    }),
    complete: defineAction({ role: "write", input: decision, run: writing(review.completeReview) }),
    archive: defineAction({ role: "admin", input: decision, run: writing(review.archiveSpecification) }),
  },
});
