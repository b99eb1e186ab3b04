import { z } from "zod";

/** The part of JSON Schema that our arguments use. */
export interface JsonSchema {
  type?: string;
  description?: string;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  items?: JsonSchema;
  anyOf?: JsonSchema[];
  enum?: unknown[];
  const?: unknown;
  maxItems?: number;
  /** Ours: the intake leaves this value as it was sent. */
  verbatim?: boolean;
  /** Ours: advertise this in its place. */
  advertised?: JsonSchema;
}

export function jsonSchemaOf(input: z.ZodType): JsonSchema {
  const { $schema: _, ...schema } = z.toJSONSchema(input, { io: "input" });
  return schema as JsonSchema;
}

/**
 * What every client accepts, in few bytes: no union, no `$ref`, no bounds. A union shows its first form, which is
 * the one to teach. Validation inside is exact whatever is advertised.
 */
export function portable(schema: JsonSchema): JsonSchema {
  const [first] = schema.anyOf ?? [];
  const shown = schema.advertised ?? first ?? schema;
  const properties = Object.entries(shown.properties ?? {}).map(([name, property]) => [name, portable(property)]);
  return {
    type: shown.type,
    description: schema.description ?? shown.description,
    enum: shown.const === undefined ? shown.enum : [shown.const],
    items: shown.items && portable(shown.items),
    properties: shown.type === "object" ? Object.fromEntries(properties) : undefined,
    required: shown.required?.length ? shown.required : undefined,
  };
}

/** A schema in one line, for an error message: `{title, tags?: [string], action: create|modify}`. */
export function signature(schema: JsonSchema): string {
  if (schema.anyOf) return [...new Set(schema.anyOf.map(signature))].join(" or ");
  if (schema.const !== undefined) return JSON.stringify(schema.const);
  if (schema.enum) return schema.enum.join("|");
  if (schema.items) return `[${signature(schema.items)}]`;
  if (!schema.properties) return schema.type ?? "any";
  const fields = Object.entries(schema.properties).map(([name, property]) => {
    const type = signature(property);
    return `${name}${schema.required?.includes(name) ? "" : "?"}${type === "string" ? "" : `: ${type}`}`;
  });
  return `{${fields.join(", ")}}`;
}
