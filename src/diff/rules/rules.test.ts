import { describe, expect, test } from "vitest";
import { api, integer, json, object, returning, sending, string, verdicts } from "../../../test/diff/documents.js";
import { rules } from "./index.js";

const B = "breaking";
const W = "warning";
const i = "info";
const cat = object({ kind: { const: "cat" } }, { required: ["kind"] });
const dog = object({ kind: { const: "dog" } }, { required: ["kind"] });
const bird = object({ kind: { const: "bird" } }, { required: ["kind"] });
const closed = { additionalProperties: false };
const needsName = { required: ["name"] };

/** Code, before, after, severity in a request, severity in a response. */
const SCHEMA_CASES = [
  ["type-changed", string, integer, B, B],
  ["type-changed", string, { type: "text" }, B, B],
  ["type-narrowed", { type: "number" }, integer, B, i],
  ["type-narrowed", {}, string, B, i],
  ["type-widened", string, { type: ["string", "integer"] }, i, B],
  ["nullable-removed", { ...string, nullable: true }, string, B, i],
  ["nullable-added", string, { anyOf: [string, { type: "null" }] }, i, B],
  ["nullable-added", { ...string, enum: ["a"] }, { ...string, enum: ["a"], nullable: true }, i, B],
  ["required-property-added", object({}), object({ name: string }, needsName), B, i],
  ["required-property-added", object({}, closed), object({ name: string }, { ...closed, ...needsName }), B, W],
  ["property-added", object({}), object({ name: string }), i, i],
  ["property-added", object({}, closed), object({ name: string }, closed), i, W],
  ["property-removed", object({ name: string }), object({}), W, W],
  ["property-removed", object({ name: string }, closed), object({}, closed), B, W],
  ["property-removed", object({ name: string }, needsName), object({}), W, B],
  ["became-required", object({ name: string }), object({ name: string }, needsName), B, i],
  ["became-optional", object({ name: string }, needsName), object({ name: string }), i, B],
  ["enum-value-removed", { enum: ["a", 1] }, { const: "a" }, B, i],
  ["enum-value-added", { ...string, enum: ["a"] }, { ...string, enum: ["a", "b"] }, i, W],
  ["const-changed", { const: "a" }, { const: "b" }, B, B],
  ["pattern-changed", { pattern: "^[a-z]+$" }, { pattern: "^[0-9]+$" }, B, B],
  ["pattern-changed", { pattern: "^[a-z]+$" }, { pattern: "^\\w+$" }, i, B],
  ["pattern-changed", { pattern: "^(a|b)$" }, { pattern: "^a$" }, B, i],
  ["format-changed", { ...string, format: "date" }, { ...string, format: "uuid" }, B, B],
  ["format-changed", { ...integer, format: "int32" }, { ...integer, format: "int64" }, i, B],
  ["format-changed", { type: "number", format: "double" }, { type: "number", format: "float" }, B, i],
  ["format-changed", { ...string, format: "date" }, string, i, B],
  ["additional-properties-restricted", object({}), object({}, closed), B, i],
  ["additional-properties-restricted", object({}), object({}, { additionalProperties: string }), B, i],
  ["additional-properties-relaxed", object({}, closed), object({}), i, W],
  ["variant-removed", { oneOf: [cat, dog, bird] }, { oneOf: [bird, cat] }, B, i],
  ["variant-added", { anyOf: [string, integer] }, { anyOf: [string, integer, cat] }, i, B],
  ["variant-added", { oneOf: [string, cat] }, { oneOf: [string, cat, { type: ["string", "array"] }] }, B, B],
  [
    "discriminator-changed",
    { oneOf: [cat, dog], discriminator: { propertyName: "kind" } },
    { oneOf: [cat, dog], discriminator: { propertyName: "type" } },
    W,
    W,
  ],
  ["default-changed", { ...integer, default: 1 }, { ...integer, default: 2 }, W, i],
  ["marked-deprecated", string, { ...string, deprecated: true }, i, i],
  ["annotation-changed", { description: "One" }, { description: "Two" }, i, i],
  ["unverified-change", { ...string, maxLength: "short" }, { ...string, maxLength: "long" }, W, W],
  ["unresolved-ref", object({ name: string }), { $ref: "https://example.com/pet.json" }, W, W],
  ["unresolved-ref", { $ref: "#/missing" }, string, W, W],
];

const CONSTRAINTS = `[
  {"minimum": 1}, {"exclusiveMaximum": 1}, {"multipleOf": 2}, {"minLength": 1}, {"maxLength": 1}, {"pattern": "^a"},
  {"minItems": 1}, {"maxItems": 1}, {"uniqueItems": true}, {"minProperties": 1}, {"maxProperties": 1},
  {"enum": ["a", "b"]}, {"const": "a"}, {"not": {"const": 1}}, {"contains": {"const": 1}},
  {"if": {"required": ["a"]}, "then": {"required": ["b"]}}, {"dependentRequired": {"a": ["b"]}},
  {"dependencies": {"a": ["b"]}}, {"dependentSchemas": {"a": {"required": ["b"]}}}, {"propertyNames": {"maxLength": 2}},
  {"patternProperties": {"^x": {"type": "string"}}}, {"prefixItems": [{"type": "string"}]},
  {"unevaluatedProperties": false}, {"unevaluatedItems": false}
]`;
for (const constrained of JSON.parse(CONSTRAINTS)) {
  SCHEMA_CASES.push(["constraint-tightened", {}, constrained, B, i], ["constraint-relaxed", constrained, {}, i, B]);
}

const parameter = (more = {}) => api({ parameters: [{ name: "q", in: "query", schema: string, ...more }] });
const list = { schema: { type: "array", items: string } };
const answering = (responses) => api({ responses });
const header = (more = {}) => answering({ 200: { headers: { "X-Rate": { schema: integer, ...more } } } });
const body = (more = {}) => api({ requestBody: { ...json(string), ...more } });
const form = (encoding) => body({ content: { "multipart/form-data": { schema: object({ a: string }), encoding } } });
const securitySchemes = { key: { type: "apiKey", in: "header", name: "X-Key" }, oauth: { type: "oauth2" } };
const secured = (...security) => api({ security }, { components: { securitySchemes } });
const served = (...urls) => api({}, { servers: urls.map((url) => ({ url })) });
const xml = { content: { ...json(string).content, "application/xml": {} } };

/** Code, before, after, severity. */
const OPENAPI_CASES = [
  ["endpoint-removed", api(), api({}, { paths: {} }), B],
  ["endpoint-removed", api({}, { webhooks: { born: { post: {} } } }), api(), B],
  ["endpoint-removed", api({ callbacks: { done: { "{$request.body#/url}": { post: {} } } } }), api(), B],
  ["endpoint-added", api({}, { paths: {} }), api(), i],
  ["operation-id-changed", api({ operationId: "add" }), api({ operationId: "create" }), W],
  ["required-parameter-added", api(), parameter({ required: true }), B],
  ["parameter-added", api(), parameter(), i],
  ["parameter-removed", parameter(), api(), W],
  ["became-required", parameter(), parameter({ required: true }), B],
  ["became-required", body(), body({ required: true }), B],
  ["became-optional", header({ required: true }), header(), B],
  ["became-optional", parameter({ required: true }), parameter(), i],
  ["marked-deprecated", api(), api({ deprecated: true }), i],
  ["marked-deprecated", parameter(), parameter({ deprecated: true }), i],
  ["serialization-changed", parameter(list), parameter({ ...list, explode: false }), B],
  ["serialization-changed", parameter({ allowEmptyValue: true }), parameter(), B],
  ["serialization-changed", parameter(), parameter({ allowEmptyValue: true }), i],
  ["serialization-changed", form({ a: { contentType: "image/*" } }), form({ a: { contentType: "image/png" } }), B],
  ["request-body-added", api(), body({ required: true }), B],
  ["request-body-added", api(), body(), i],
  ["request-body-removed", body(), api(), W],
  ["media-type-removed", body(xml), body(), B],
  ["media-type-removed", answering({ 200: json(string) }), answering({ 200: {} }), B],
  ["media-type-added", body(), body(xml), i],
  ["response-removed", answering({ 200: {}, 201: {} }), answering({ 200: {} }), B],
  ["response-removed", answering({ 200: {}, 404: {} }), answering({ 200: {} }), W],
  ["response-added", answering({ 200: {} }), answering({ 200: {}, 404: {} }), i],
  ["response-header-removed", header({ required: true }), answering({ 200: {} }), B],
  ["response-header-removed", header(), answering({ 200: {} }), W],
  ["response-header-added", answering({ 200: {} }), header({ required: true }), i],
  ["security-tightened", secured(), secured({ key: [] }), B],
  ["security-tightened", secured({ oauth: ["read"] }), secured({ oauth: ["read", "write"] }), B],
  ["security-tightened", secured({ key: [] }, { oauth: [] }), secured({ key: [], oauth: [] }), B, 2],
  ["security-relaxed", secured({ key: [] }), secured({ key: [] }, {}), i],
  ["server-removed", served("https://a.example", "https://b.example"), served("https://a.example/"), W],
];

describe.each(rules)("$code", ({ code }) => {
  const casesIn = (table) => table.filter(([own]) => own === code).map(([, ...rest]) => rest);

  test("is the only rule that its changes raise, at the severity of their direction", () => {
    expect(casesIn([...SCHEMA_CASES, ...OPENAPI_CASES])).not.toEqual([]);
    for (const [before, after, request, response] of casesIn(SCHEMA_CASES)) {
      const found = [sending, returning].map((wrap) => [...new Set(verdicts(wrap(before), wrap(after)))]);
      expect(found, JSON.stringify([before, after])).toEqual([[`${request} ${code}`], [`${response} ${code}`]]);
    }
    for (const [before, after, severity, times = 1] of casesIn(OPENAPI_CASES)) {
      expect(verdicts(before, after), JSON.stringify(after)).toEqual(Array(times).fill(`${severity} ${code}`));
    }
  });
});

test("a new property is a warning where it narrows an open standalone schema", () => {
  expect(verdicts(object({}), object({ name: string }))).toEqual(["warning property-added"]);
  expect(verdicts(object({}), object({ name: {} }))).toEqual(["info property-added"]);
});

test("the catalogue has 45 rules, each with advice of its own", () => {
  expect(new Set(rules.map(({ code }) => code)).size).toBe(45);
  expect(new Set(rules.map(({ remediation }) => remediation)).size).toBe(45);
  expect(rules.find(({ code }) => code === "enum-value-added")).toMatchObject({
    defaultSeverity: "warning",
    appliesTo: ["openapi", "json-schema", "mcp-tools"],
  });
});
