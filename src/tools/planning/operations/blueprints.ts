import { z } from "zod";
import { id, listOf, text, title } from "../../../base/fields.js";
import { LIMITS } from "../../../base/limits.js";
import * as blueprints from "../../../domain/planning/blueprints.js";
import { clearable, defineOperation } from "./define-operation.js";

const blueprint = z.object({ title, category: title.optional(), content: text });
const links = z.object({ blueprintId: id, ticketIds: listOf(id, LIMITS.ticketsPerSpecification).min(1) });

export const blueprintOperations = {
  create_blueprint: defineOperation({
    summary: "Adds a design note in Markdown, which may hold Mermaid. Agents are shown those linked to their ticket.",
    fields: blueprint.extend({ ticketIds: links.shape.ticketIds.optional() }),
    example: { title: "Sign-in flow", category: "sequence", content: "The client posts…" },
    run: blueprints.createBlueprint,
  }),
  update_blueprint: defineOperation({
    summary: "Edits a blueprint.",
    fields: z.object({ blueprintId: id, ...blueprint.partial().shape, clear: clearable(["category"]) }),
    example: { blueprintId: "bp_…", content: "The client posts…" },
    run: blueprints.updateBlueprint,
  }),
  delete_blueprint: defineOperation({
    summary: "Deletes a blueprint and its links.",
    fields: z.object({ blueprintId: id }),
    example: { blueprintId: "bp_…" },
    destructive: true,
    run: blueprints.deleteBlueprint,
  }),
  link_blueprint_to_tickets: defineOperation({
    summary: "Links a blueprint to tickets.",
    fields: links,
    example: { blueprintId: "bp_…", ticketIds: ["#7", "#8"] },
    run: blueprints.linkBlueprint,
  }),
  unlink_blueprint_to_tickets: defineOperation({
    summary: "Removes those links.",
    fields: links,
    example: { blueprintId: "bp_…", ticketIds: ["#8"] },
    run: blueprints.unlinkBlueprint,
  }),
};
