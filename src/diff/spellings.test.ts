import { expect, test } from "vitest";
import {
  alarms,
  api,
  integer,
  json,
  object,
  ref,
  returning,
  sending,
  string,
  verdicts,
} from "../../test/diff/documents.js";
import { compare } from "./index.js";

const pet = object({ id: integer, name: string }, { required: ["id"] });

test.each([
  ["nullable and a type list", { ...string, nullable: true }, { type: ["null", "string"] }],
  ["nullable and anyOf with null", { ...pet, nullable: true }, { anyOf: [{ type: "null" }, pet] }],
  ["nullable beside allOf and oneOf with null", { allOf: [pet], nullable: true }, { oneOf: [pet, { type: "null" }] }],
  ["a nullable enum", { ...string, nullable: true, enum: ["a", null] }, { anyOf: [{ const: "a" }, { type: "null" }] }],
  [
    "a type list and a union",
    { type: ["string", "integer"], minimum: 1 },
    { oneOf: [{ ...integer, minimum: 1 }, string] },
  ],
  ["const and a one-value enum", { const: { a: 1, b: 2 } }, { enum: [{ b: 2, a: 1 }] }],
  ["an enum and a union of constants", { enum: ["a", "b"] }, { oneOf: [{ const: "b" }, { const: "a" }] }],
  ["exclusive bounds", { minimum: 1, exclusiveMinimum: true }, { exclusiveMinimum: 1 }],
  ["bounds of whole numbers", { ...integer, exclusiveMaximum: 10 }, { ...integer, maximum: 9 }],
  [
    "allOf regrouped",
    pet,
    { allOf: [object({ name: string }), { allOf: [{ required: ["id"] }, object({ id: integer })] }] },
  ],
  ["closing across allOf", { ...pet, additionalProperties: false }, { allOf: [pet], unevaluatedProperties: false }],
  ["tuples of either draft", { items: [string], additionalItems: false }, { prefixItems: [string], items: false }],
  ["dependencies of either draft", { dependencies: { a: ["b"] } }, { dependentRequired: { a: ["b"] } }],
  ["equal patterns", { pattern: "^[0-9]+$" }, { pattern: "^\\d{1,}$" }],
  ["base64", { ...string, format: "byte" }, { ...string, contentEncoding: "base64" }],
  ["defaults spelled out", object({}), object({}, { additionalProperties: {}, required: [], minProperties: 0 })],
  ["a range of whole numbers and its values", { ...integer, minimum: 1, maximum: 3 }, { enum: [3, 2, 1] }],
  ["a format and its range", { ...integer, format: "int32" }, { ...integer, format: "int32", maximum: 2 ** 31 - 1 }],
  ["a pattern and its length", { pattern: "^[a-z]{2,3}$" }, { pattern: "^[a-z]{2,3}$", minLength: 2, maxLength: 3 }],
  [
    "a constant beside types and variants",
    { const: 3, type: ["integer", "string"] },
    { const: 3, anyOf: [integer, string] },
  ],
  ["a boolean and its values", { type: "boolean" }, { enum: [true, false] }],
])("%s mean the same", (_, one, other) => {
  for (const wrap of [sending, returning, (schema) => schema]) {
    expect(verdicts(wrap(one), wrap(other), { direction: "both" })).toEqual([]);
    expect(verdicts(wrap(other), wrap(one), { direction: "both" })).toEqual([]);
  }
});

test("a length that a pattern does not guarantee tightens it", () => {
  const code = { pattern: "^[a-z]{2,3}$" };
  expect(verdicts(code, { ...code, maxLength: 2 })).toEqual(["breaking constraint-tightened"]);
  expect(verdicts(code, { ...code, minLength: 3 })).toEqual(["breaking constraint-tightened"]);
  expect(verdicts({ pattern: "^a" }, { pattern: "^a", maxLength: 9 })).toEqual(["breaking constraint-tightened"]);
});

test("a schema that is moved behind a reference or renamed has not changed", () => {
  const tree = (name) => returning(ref(name), { [name]: object({ children: { type: "array", items: ref(name) } }) });
  expect(verdicts(returning(pet), returning(ref("Pet"), { Pet: pet }))).toEqual([]);
  expect(compare(tree("Node"), tree("Tree")).recommendedBump).toBe("none");
});

test("a path parameter's name, a header's case and a parameter's level do not reach the wire", () => {
  const parameters = (id, header) => [
    { name: id, in: "path", required: true, schema: integer },
    { name: header, in: "header", required: true, schema: string },
  ];
  const before = api({}, { paths: { "/pets/{id}": { parameters: parameters("id", "X-Trace"), get: {} } } });
  const after = api({}, { paths: { "/pets/{petId}": { get: { parameters: parameters("petId", "x-trace") } } } });
  expect(verdicts(before, after)).toEqual([]);
});

test("path parameters that swap places are compared by position", () => {
  const parameters = [
    { name: "a", in: "path", schema: integer },
    { name: "b", in: "path", schema: string },
  ];
  const at = (path) => api({}, { paths: { [path]: { get: { parameters } } } });
  expect(verdicts(at("/{a}/{b}"), at("/{b}/{a}"))).toEqual(["breaking type-changed", "warning type-changed"]);
});

test("a style matters only for the types that it writes differently", () => {
  const styled = (schema, more) => api({ parameters: [{ name: "q", in: "query", schema, ...more }] });
  expect(verdicts(styled(string), styled(string, { style: "pipeDelimited", explode: false }))).toEqual([]);
  expect(verdicts(styled(pet), styled(pet, { style: "form", explode: true }))).toEqual([]);
  expect(verdicts(styled(pet), styled(pet, { style: "deepObject" }))).toEqual(["breaking serialization-changed"]);
});

test("readOnly and writeOnly are judged by their effect, and hide nothing in a standalone schema", () => {
  const flagged = (flag) => object({ id: { ...integer, [flag]: true }, name: string }, { required: ["id"] });
  const withoutId = object({ name: string });
  expect(verdicts(sending(withoutId), sending(flagged("readOnly")))).toEqual([]);
  expect(verdicts(sending(flagged("readOnly")), sending(pet))).toEqual(["breaking required-property-added"]);
  expect(verdicts(sending(pet), sending(flagged("readOnly")))).toEqual(["warning property-removed"]);
  expect(verdicts(returning(pet), returning(flagged("readOnly")))).toEqual([]);
  expect(verdicts(returning(pet), returning(flagged("writeOnly")))).toEqual(["breaking property-removed"]);
  expect(verdicts(pet, flagged("readOnly"))).toEqual(["info annotation-changed"]);
  expect(verdicts(withoutId, flagged("readOnly"))).toEqual(["breaking required-property-added"]);
});

test("a range covers its media types and statuses, and their schemas are still compared", () => {
  const taking = (type, schema) => api({ requestBody: { content: { [type]: { schema } } } });
  const answering = (status, schema) => api({ responses: { [status]: json(schema) } });
  expect(alarms(taking("Application/JSON; charset=UTF-8", pet), taking("application/*", pet))).toEqual([]);
  expect(alarms(taking("application/*", pet), taking("application/json", pet))).toEqual([
    "breaking media-type-removed",
  ]);
  expect(alarms(taking("application/json", pet), taking("*/*", string))).toEqual(["breaking type-changed"]);
  expect(alarms(answering(200, pet), answering("2XX", pet))).toEqual([]);
  expect(alarms(answering("2xx", pet), answering(200, string))).toEqual(["breaking type-changed"]);
});

test("webhooks and callbacks swap the directions", () => {
  const webhook = (post) => api({}, { webhooks: { born: { post } } });
  const callback = (post) => api({ callbacks: { done: { "{$request.body#/url}": { post } } } });
  const optional = { ...pet, required: [] };
  for (const wrap of [webhook, callback]) {
    const sent = (schema) => wrap({ requestBody: json(schema) });
    const answered = (schema) => wrap({ responses: { 200: json(schema) } });
    expect(verdicts(sent(pet), sent(optional))).toEqual(["breaking became-optional"]);
    expect(verdicts(sent(optional), sent(pet))).toEqual(["info became-required"]);
    expect(verdicts(answered(optional), answered(pet))).toEqual(["breaking became-required"]);
  }
});

test("security is compared by what an operation ends up needing", () => {
  const schemes = (name, header) => ({
    components: { securitySchemes: { [name]: { type: "apiKey", in: "header", name: header } } },
  });
  const global = api({}, { ...schemes("key", "X-Key"), security: [{ key: [] }] });
  expect(verdicts(global, api({ security: [{ token: [] }] }, schemes("token", "x-key")))).toEqual([]);
  expect(compare(global, { ...global, ...schemes("key", "X-Other") }).changes).toMatchObject([
    { code: "security-tightened", path: "/components/securitySchemes/key", operations: ["POST /pets"] },
  ]);
});

test("OpenAPI 3.2's methods, query strings and streams are compared", () => {
  const next = (schema) => ({
    openapi: "3.2.0",
    paths: {
      "/pets": {
        query: { parameters: [{ name: "all", in: "querystring", ...json(schema) }] },
        additionalOperations: {
          COPY: { responses: { 200: { content: { "application/jsonl": { itemSchema: schema } } } } },
        },
      },
    },
  });
  const { changes } = compare(next(string), next(integer));
  expect(changes.map(({ code, operations }) => [code, operations])).toEqual([
    ["type-changed", ["COPY /pets"]],
    ["type-changed", ["QUERY /pets"]],
  ]);
});

test.each(["__proto__", "constructor", "$ref", "$id", "type", "default", "a/b~c"])(
  "a property may be named %s",
  (name) => {
    const having = (schema, more) => object(Object.fromEntries([[name, schema]]), more);
    const path = `/properties/${name.replace("~", "~0").replace("/", "~1")}`;
    expect(verdicts(having(string), having(string))).toEqual([]);
    expect(compare(having(string), having(integer), { examples: true }).changes).toMatchObject([
      { code: "type-changed", path: `${path}/type`, example: { value: Object.fromEntries([[name, "string"]]) } },
    ]);
    expect(compare(object({}), having(string, { required: [name] })).changes).toMatchObject([
      { code: "required-property-added", path },
    ]);
  },
);
