import { z } from "zod";
import type { Role } from "../../base/vocabulary.js";
import { type JsonSchema, jsonSchemaOf } from "./json-schema.js";

/** One thing that a caller can do: a whole tool, or one operation of a tool that has several. */
export interface ActionDefinition<Input extends z.ZodObject, Context> {
  /** The least role that may. The role check, the annotations and what `tools/list` shows follow from it. */
  role: Role;
  input: Input;
  /** Shown with the fields when a call is malformed. */
  example?: z.input<Input>;
  /** It deletes something that cannot be brought back. */
  destructive?: boolean;
  /** The list in the result that `offset` pages through. It ends early where the result would be too large. */
  page?: string;
  /** `run` returns a page, and the caller gets only its items. */
  bare?: boolean;
  /** Where to find what was cut from a write's result, since a write cannot be repeated to read on. */
  rest?: string;
  /** `run` needs no context, so a large call is run where its arguments are read. */
  selfContained?: boolean;
  run(args: z.output<Input>, context: Context): unknown;
}

export interface Action<Context> extends Omit<ActionDefinition<z.ZodObject, Context>, "run"> {
  schema: JsonSchema;
  run: (args: Record<string, unknown>, context: Context) => unknown;
}

interface About {
  name: string;
  description: string;
}

export interface Tool<Context> extends About {
  /** By the operation's name. A tool that does one thing has one action, under its own name. */
  actions: ReadonlyMap<string, Action<Context>>;
  /** Where the arguments name the operation. */
  selector?: readonly string[];
  /** The schema to advertise, where merging those of the given operations would be too large or too vague. */
  advertise?(operations: string[]): z.ZodObject;
  /** Fields to advertise in a shorter form, or with `false` not at all. They are accepted in full all the same. */
  shortened?: Record<string, z.ZodType | false>;
}

export function defineAction<Input extends z.ZodObject, Context>(
  definition: ActionDefinition<Input, Context>,
): Action<Context> {
  // The intake passes `run` only what `input` has parsed.
  const run = definition.run as Action<Context>["run"];
  return { ...definition, run, schema: jsonSchemaOf(definition.input) };
}

export function defineTool<Input extends z.ZodObject, Context>({
  name,
  description,
  ...action
}: About & ActionDefinition<Input, Context>): Tool<Context> {
  return { name, description, actions: new Map([[name, defineAction(action)]]) };
}

/** A tool whose argument `selector` names one of several operations, with that operation's fields beside it. */
export function defineOperations<Context>({
  selector,
  operations,
  ...about
}: About &
  Pick<Tool<Context>, "shortened"> & { selector: string; operations: Record<string, Action<Context>> }): Tool<Context> {
  const actions = Object.entries(operations).map(([name, { input, example, run, ...action }]) => {
    const named = defineAction<z.ZodObject, Context>({
      ...action,
      input: z.object({ [selector]: z.literal(name), ...input.shape }),
      example: example && { [selector]: name, ...example },
      run: ({ [selector]: _, ...args }, context) => run(args, context),
    });
    return [name, named] as const;
  });
  return { ...about, selector: [selector], actions: new Map(actions) };
}

/** A tool as a smaller toolset lists it: fewer operations, fewer fields and its own description. */
export function narrowed<Context>(
  tool: Tool<Context>,
  { description, operations, hidden = [] }: { description: string; operations: string[]; hidden?: string[] },
): Tool<Context> {
  const actions = new Map([...tool.actions].filter(([name]) => operations.includes(name)));
  const shortened = { ...tool.shortened, ...Object.fromEntries(hidden.map((name) => [name, false as const])) };
  return { ...tool, description, actions, shortened };
}
