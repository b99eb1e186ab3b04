import { z } from "zod";
import { DEFAULT_PAGE, id, MAX_PAGE, paging, wholeNumber } from "../../base/fields.js";
import { dependencyTree } from "../../domain/graph/dependency-tree.js";
import { treeAsMermaid, treeAsText } from "../../domain/graph/draw-tree.js";
import { reading } from "../call.js";
import { defineTool } from "../core/define-tool.js";

const { limit, offset } = paging();
const DRAW = { text: treeAsText, mermaid: treeAsMermaid };

export const getDependencyTree = defineTool({
  name: "get_dependency_tree",
  description:
    "A specification's dependency graph, each ticket once, dependencies first. With ticketId, only what is upstream " +
    "and downstream of it, up to depth. The formats text and mermaid answer in the field text.",
  role: "read",
  input: z.object({
    specificationId: id,
    epicId: id.optional().describe("Only its tickets and their neighbours"),
    ticketId: id.optional(),
    depth: wholeNumber.optional(),
    format: z.enum(["json", "text", "mermaid"]).default("json"),
    limit: limit.unwrap().optional(),
    offset,
  }),
  page: "tickets",
  run: reading(async (tx, { format, ...args }) => {
    // A drawing takes one line a ticket, and is of little use in pieces.
    const loaded = await dependencyTree(tx, {
      ...args,
      limit: args.limit ?? (format === "json" ? DEFAULT_PAGE : MAX_PAGE),
    });
    const { total, nextOffset } = loaded.tree;
    return format === "json" ? loaded.tree : { format, text: DRAW[format](loaded), total, nextOffset };
  }),
});
