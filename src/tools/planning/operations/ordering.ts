import { z } from "zod";
import { id, listOf } from "../../../base/fields.js";
import { LIMITS } from "../../../base/limits.js";
import { createDependencies, deleteDependencies } from "../../../domain/planning/dependencies.js";
import { electFileCreator } from "../../../domain/planning/elect-file-creator.js";
import { sourcePath } from "../../../domain/tickets/input.js";
import { defineOperation } from "./define-operation.js";

export const dependencyList = listOf(
  z.object({ ticketId: id, dependsOn: listOf(id, LIMITS.ticketsPerSpecification).min(1) }),
  LIMITS.dependenciesPerSpecification,
).min(1);

export const orderingOperations = {
  create_dependencies: defineOperation({
    summary: "Makes tickets wait for others, of any specification. A cycle is refused.",
    fields: z.object({ dependencies: dependencyList }),
    example: { dependencies: [{ ticketId: "#8", dependsOn: ["#7"] }] },
    run: createDependencies,
  }),
  delete_dependencies: defineOperation({
    summary: "Removes dependencies.",
    fields: z.object({ dependencies: dependencyList }),
    example: { dependencies: [{ ticketId: "#8", dependsOn: ["#7"] }] },
    run: deleteDependencies,
  }),
  elect_file_creator: defineOperation({
    summary: "Lets one ticket create a file. The others that touch it then modify it, and depend on that ticket.",
    fields: z.object({ path: sourcePath, ticketId: id }),
    example: { path: "src/limiter.ts", ticketId: "#7" },
    run: electFileCreator,
  }),
};
