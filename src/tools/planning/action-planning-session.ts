import { z } from "zod";
import { id, listOf } from "../../base/fields.js";
import { planEpicInput, ticketInput } from "../../domain/tickets/input.js";
import type { Call } from "../call.js";
import type { Action, Tool } from "../core/define-tool.js";
import { blueprintOperations } from "./operations/blueprints.js";
import { dependencyList, orderingOperations } from "./operations/ordering.js";
import { statusOperation } from "./operations/status.js";
import { structureOperations } from "./operations/structure.js";
import { ticketPartOperations } from "./operations/ticket-parts.js";
import { waiverOperations } from "./operations/waivers.js";

const actions = new Map<string, Action<Call>>();

const OPERATIONS = {
  ...structureOperations,
  ...ticketPartOperations,
  ...blueprintOperations,
  ...orderingOperations,
  ...waiverOperations,
  get_planning_status: statusOperation(actions),
};

for (const [type, operation] of Object.entries(OPERATIONS)) actions.set(type, operation(type));

/** A union of all 25 is too large for some clients, so the commonest fields stand for them and the object stays open. */
const commonFields = z
  .object({
    epics: listOf(planEpicInput).describe("For import_plan"),
    epicId: id,
    ticketId: id,
    ...ticketInput.omit({
      key: true,
      contracts: true,
      blueprintIds: true,
      notBefore: true,
      assignee: true,
      repository: true,
    }).shape,
    dependencies: dependencyList,
  })
  .partial();

export const actionPlanningSession: Tool<Call> = {
  name: "action_planning_session",
  description:
    "Do one planning operation, named by operation.type, with its fields beside type. Prefer import_plan: the whole plan " +
    "in one call, where dependsOn takes other tickets' keys. To pass the gate each epic needs a description, and each " +
    "ticket a description, acceptanceCriteria and steps; one that uses a file must depend on the ticket that creates it. " +
    "contracts name the API documents in the workspace that a ticket changes or uses. " +
    "To edit a ticket's lists, ticket_step_, _criteria_, _test_ and _contract_actions take ticketId with add, update or " +
    "remove. A blueprint is a design note for agents: create_blueprint takes title, content and ticketIds. " +
    'Operations have more fields than are listed here: {type: "get_planning_status", describe: "<operation>"} gives one\'s ' +
    "exact fields and an example. On a running plan, an operation must raise no gate error.",
  selector: ["operation", "type"],
  actions,
  advertise: (types) =>
    z.object({
      specificationId: id,
      operation: z.object({
        type: z.enum(types),
        ...(types.length > 1 && commonFields.shape),
        describe: id.optional(),
      }),
    }),
};
