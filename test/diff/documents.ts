import { compare } from "../../src/diff/index.js";

export const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
export const json = (schema) => ({ content: { "application/json": { schema } } });
export const object = (properties, more = {}) => ({ type: "object", properties, ...more });
export const string = { type: "string" };
export const integer = { type: "integer" };

/** An API with the one operation POST /pets. */
export function api(operation = {}, more = {}) {
  const post = { responses: { 200: { description: "Done" } }, ...operation };
  return { openapi: "3.1.0", info: { title: "Pets", version: "1" }, paths: { "/pets": { post } }, ...more };
}

export const sending = (schema, schemas = {}) => api({ requestBody: json(schema) }, { components: { schemas } });
export const returning = (schema, schemas = {}) =>
  api({ responses: { 200: json(schema) } }, { components: { schemas } });

/** Each change as "severity code", in the result's order. */
export function verdicts(before, after, options = {}) {
  return compare(before, after, options).changes.map(({ severity, code }) => `${severity} ${code}`);
}

export function alarms(before, after, options = {}) {
  return verdicts(before, after, { direction: "both", ...options }).filter((verdict) => !verdict.startsWith("info"));
}

/** The `files` of one side, from a table of parsed documents whose first is the root. */
export function filesOf(table) {
  return { root: Object.keys(table)[0], read: (path) => table[path] };
}
