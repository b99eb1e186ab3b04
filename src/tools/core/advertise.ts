import { type Role, roleAllows } from "../../base/vocabulary.js";
import type { Action, Tool } from "./define-tool.js";
import { type JsonSchema, jsonSchemaOf, portable } from "./json-schema.js";

type Json = string | number | boolean | Json[] | { [key: string]: Json };

export interface Advertised {
  name: string;
  description: string;
  inputSchema: { type: "object"; properties: Record<string, Json>; required?: string[] };
  annotations: { readOnlyHint: boolean; destructiveHint?: boolean; openWorldHint: false };
}

/** Every field of every operation side by side. Only what all of them need is required. */
function merged(actions: Action<never>[]): JsonSchema {
  const properties: Record<string, JsonSchema> = {};
  for (const { schema } of actions) {
    for (const [name, property] of Object.entries(portable(schema).properties ?? {})) {
      const known = properties[name];
      const values = property.enum && [...new Set([...(known?.enum ?? []), ...property.enum])];
      properties[name] = { ...property, description: known?.description ?? property.description, enum: values };
    }
  }
  const required = Object.keys(properties).filter((name) =>
    actions.every(({ schema }) => schema.required?.includes(name)),
  );
  return { type: "object", properties, required };
}

/** A tool as `tools/list` shows it to a role: only the operations that the role may call. */
export function advertise(tool: Tool<never>, role: Role): Advertised | undefined {
  const allowed = [...tool.actions].filter(([, action]) => roleAllows(role, action.role));
  if (allowed.length === 0) return undefined;
  const actions = allowed.map(([, action]) => action);
  const custom = tool.advertise?.(allowed.map(([name]) => name));
  const { properties = {}, required } = portable(custom ? jsonSchemaOf(custom) : merged(actions));
  for (const [name, form] of Object.entries(tool.shortened ?? {})) {
    if (form && name in properties) properties[name] = portable(jsonSchemaOf(form));
    else delete properties[name];
  }
  const reads = actions.some((action) => action.role === "read");
  const writes = actions.some((action) => action.role !== "read");
  const shared = {
    ...(writes && { idempotencyKey: { type: "string" } }),
    ...(reads && { readOn: { type: "string" } }),
  };
  const advertised = {
    name: tool.name,
    description: tool.description,
    inputSchema: { type: "object", properties: { ...properties, ...shared }, required },
    annotations: {
      readOnlyHint: !writes,
      destructiveHint: writes ? actions.some((action) => action.destructive) : undefined,
      openWorldHint: false,
    },
  };
  // Without the keys that are unset.
  return JSON.parse(JSON.stringify(advertised));
}
