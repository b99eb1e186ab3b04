import { z } from "zod";
import { id } from "../../../base/fields.js";
import type { Writer } from "../../../domain/core/tenant.js";
import { getSpecification, type Specification } from "../../../domain/specifications/specification.js";
import { requireEditable } from "../../../domain/specifications/states.js";
import { type Call, writing } from "../../call.js";
import { type Action, type ActionDefinition, defineAction } from "../../core/define-tool.js";

/** A planning operation, waiting to be told its name. */
export type Operation = (type: string) => Action<Call>;

interface Arguments<Fields extends z.ZodObject> {
  specificationId: string;
  operation: z.output<Fields>;
}

interface Definition<Fields extends z.ZodObject> extends Pick<ActionDefinition<Fields, Call>, "destructive" | "rest"> {
  /** What it does, for `describe` and the reference. */
  summary: string;
  fields: Fields;
  example: z.input<Fields>;
}

export function anyOperation<Fields extends z.ZodObject>({
  summary,
  fields,
  example,
  run,
  ...action
}: Definition<Fields> & { role: "read" | "write"; run(args: Arguments<Fields>, call: Call): unknown }): Operation {
  return (type) =>
    defineAction({
      ...action,
      input: z.object({
        specificationId: id,
        operation: z.object({ type: z.literal(type), ...fields.shape }).describe(summary),
      }),
      example: { specificationId: "spec_…", operation: { ...example, type } },
      run: ({ specificationId, operation: { type: _, ...operation } }, call: Call) =>
        run({ specificationId, operation: operation as z.output<Fields> }, call),
    });
}

interface Edit<Fields extends z.ZodObject> extends Definition<Fields> {
  run(tx: Writer, specification: Specification, fields: z.output<Fields>): Promise<unknown>;
}

/** An operation that changes the plan. Once that has passed the gate, the operation must raise no error in it. */
export function defineOperation<Fields extends z.ZodObject>({ run, ...definition }: Edit<Fields>): Operation {
  return (type) =>
    anyOperation({
      ...definition,
      role: "write",
      run: writing(async (tx, { specificationId, operation }: Arguments<Fields>) => {
        const specification = await getSpecification(tx, specificationId);
        requireEditable(specification, type);
        return run(tx, specification, operation);
      }),
    })(type);
}

/** The fields that an edit can empty. */
export function clearable<const Names extends readonly [string, ...string[]]>(names: Names) {
  return z.array(z.enum(names)).max(20).optional().describe("Fields to empty");
}
