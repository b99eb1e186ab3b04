import { z } from "zod";
import { id, paging } from "../../base/fields.js";
import { criticalPath } from "../../domain/graph/critical-path.js";
import { reading } from "../call.js";
import { defineTool } from "../core/define-tool.js";

export const getCriticalPath = defineTool({
  name: "get_critical_path",
  description:
    "The chain of unfinished tickets with the most minutes of work: the least time that a specification still needs.",
  role: "read",
  input: z.object({ specificationId: id, ...paging() }),
  page: "path",
  run: reading((tx, args) => criticalPath(tx, args.specificationId, args)),
});
