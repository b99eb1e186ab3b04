import { posix } from "node:path";
import { z } from "zod";
import { id, listOf, moment, path, text, title } from "../../base/fields.js";
import { LIMITS } from "../../base/limits.js";
import { COMPLEXITIES, CONTRACT_ROLES, PLANNED_ACTIONS, PRIORITIES } from "../../base/vocabulary.js";

/** A file in the team's repository, spelled one way, so that two tickets are seen to share it. */
export const sourcePath = path.overwrite((typed) => typed && posix.normalize(typed.replaceAll("\\", "/")));

export const complexity = z.enum(COMPLEXITIES);
export const priority = z.enum(PRIORITIES);
export const estimatedMinutes = z.int().min(1).max(100_000);
export const repository = title;
export const instant = moment.transform((typed) => new Date(typed).toISOString());
export const testCommand = text.trim();

export const plannedFile = z.object({ path: sourcePath, action: z.enum(PLANNED_ACTIONS) });

export const stepFields = z.object({
  title,
  action: title.optional(),
  detail: text.optional(),
  files: listOf(plannedFile).optional(),
});

export const stepInput = z.union([stepFields, title]);
export const criterionInput = z.union([text, z.object({ description: text })]);

export const contractInput = z.object({
  path,
  role: z.enum(CONTRACT_ROLES),
  operations: listOf(title).optional().describe('As "GET /pets/{id}"'),
});

export const ticketInput = z.object({
  key: z.string().trim().min(1).max(40).optional(),
  title,
  description: text.optional(),
  complexity: complexity.optional(),
  priority: priority.optional(),
  estimatedMinutes: estimatedMinutes.optional(),
  tags: listOf(title).optional(),
  acceptanceCriteria: listOf(criterionInput).optional(),
  steps: listOf(stepInput).optional(),
  testCommands: listOf(testCommand).optional(),
  contracts: listOf(contractInput, 100).optional(),
  dependsOn: listOf(id, LIMITS.ticketsPerSpecification).optional(),
  blueprintIds: listOf(id, 100).optional(),
  notBefore: instant.optional(),
  assignee: title.optional(),
  repository: repository.optional(),
});

export const planEpicInput = z.object({
  title: title.optional(),
  description: text.optional(),
  epicId: id.optional().describe("In place of title: add to this epic"),
  tickets: listOf(ticketInput, LIMITS.ticketsPerImport).optional(),
});

export type StepInput = z.infer<typeof stepInput>;
export type CriterionInput = z.infer<typeof criterionInput>;
export type ContractInput = z.infer<typeof contractInput>;
export type TicketInput = z.infer<typeof ticketInput>;
export type PlanEpicInput = z.infer<typeof planEpicInput>;
