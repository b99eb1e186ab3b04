import { expect, test } from "vitest";
import { alarms, api, integer, json, object, string, verdicts } from "../../../test/diff/documents.js";
import { compare } from "../index.js";

const pet = object({ id: integer, name: string }, { required: ["id"] });

const swagger = (operation, more = {}) => ({
  swagger: "2.0",
  paths: { "/pets": { post: { responses: { 200: { description: "Done" } }, ...operation } } },
  ...more,
});

test("Swagger 2.0 is compared as its upgrade, with shared parameters, form fields and its own pointers", () => {
  const shared = (maxLength, definition) => ({
    swagger: 2,
    produces: ["application/xml"],
    parameters: { name: { name: "name", in: "formData", type: "string", required: true, maxLength } },
    responses: { pet: { description: "Done", schema: { $ref: "#/definitions/Pet" } } },
    definitions: { Pet: definition },
    paths: {
      "/pets": {
        parameters: [{ $ref: "#/parameters/name" }],
        post: { produces: ["application/json"], responses: { 200: { $ref: "#/responses/pet" } } },
      },
    },
  });
  const before = shared(9, pet);
  const form = { schema: object({ name: { ...string, maxLength: 9 } }, { required: ["name"] }) };
  const upgraded = api({
    requestBody: { required: true, content: { "multipart/form-data": form } },
    responses: { 200: json(pet) },
  });
  expect(alarms(before, upgraded)).toEqual([]);
  expect(compare(before, shared(5, { ...pet, required: [] })).changes).toMatchObject([
    { code: "became-optional", path: "/definitions/Pet/properties/id" },
    { code: "constraint-tightened", before: 9, after: 5 },
  ]);
  expect(before).toEqual(shared(9, pet));
});

test.each(["query", "header", "formData"])("the separator of a list in %s is compared", (location) => {
  const list = (collectionFormat) =>
    swagger({ parameters: [{ name: "ids", in: location, type: "array", items: string, collectionFormat }] });
  expect(verdicts(list(undefined), list("csv"))).toEqual([]);
  for (const other of ["ssv", "tsv", "pipes"]) {
    expect(verdicts(list("csv"), list(other))).toEqual(["breaking serialization-changed"]);
  }
});

test("a list is joined by commas in Swagger, and repeated in OpenAPI 3", () => {
  const list = { type: "array", items: string };
  const before = swagger({ parameters: [{ name: "ids", in: "query", ...list }] });
  const after = (more) => api({ parameters: [{ name: "ids", in: "query", schema: list, ...more }] });
  expect(alarms(before, after({ explode: false }))).toEqual([]);
  expect(alarms(before, after())).toEqual(["breaking serialization-changed"]);
});

test("empty lists of media types hide no schema", () => {
  const both = (schema) =>
    swagger({
      consumes: [],
      produces: [],
      parameters: [{ name: "body", in: "body", schema }],
      responses: { 200: { schema } },
    });
  expect(verdicts(both(string), both(integer))).toEqual(["breaking type-changed", "breaking type-changed"]);
});

test("an operation's own schemes are its servers", () => {
  const served = (schemes) => swagger({ schemes }, { host: "example.com", basePath: "/v1", schemes: ["https"] });
  expect(compare(served(["http", "https"]), served(undefined)).changes).toMatchObject([
    { code: "server-removed", before: "http://example.com/v1" },
  ]);
});

test("a response's examples are annotations, not media types", () => {
  const shown = (examples) => swagger({ responses: { 200: { schema: pet, examples } } });
  expect(verdicts(shown({ "text/csv": "1,Rex" }), shown(undefined))).toEqual(["info annotation-changed"]);
});

test("a change and its example point at the schema as it is written", () => {
  const taking = (schema) => swagger({ parameters: [{ name: "body", in: "body", schema }] });
  const schemaPath = "/paths/~1pets/post/parameters/0/schema";
  expect(compare(taking(string), taking(integer), { examples: true }).changes).toMatchObject([
    { code: "type-changed", path: `${schemaPath}/type`, example: { schemaPath, value: "string" } },
  ]);
});

test("what an operation produces counts for a success that has no schema", () => {
  const file = (type, status = 200) => swagger({ produces: [type], responses: { [status]: {} } });
  expect(alarms(file("application/pdf"), file("image/png"))).toEqual(["breaking media-type-removed"]);
  expect(verdicts(file("application/pdf", 204), file("image/png", 204))).toEqual([]);
  expect(alarms(file("application/pdf"), api({ responses: { 200: {} } }))).toEqual([]);
  const converted = (type) => api({ responses: { 200: { content: { [type]: {} } } } });
  expect(alarms(file("application/pdf"), converted("application/pdf"))).toEqual([]);
  expect(alarms(file("application/pdf"), converted("image/png"))).toEqual(["breaking media-type-removed"]);
});

test("schemes and the base path count without a host", () => {
  const served = (schemes, basePath) => swagger({}, { schemes, basePath });
  expect(verdicts(served(["http", "https"]), served(["https"]))).toEqual(["warning server-removed"]);
  expect(verdicts(served(["https"]), served(["http", "https"]))).toEqual([]);
  expect(verdicts(served(undefined, "/v1"), served(undefined, "/v2"))).toEqual(["breaking server-removed"]);
});

test("the separators of a response's header and of an inner list are compared", () => {
  const list = (collectionFormat, items = string) => ({ type: "array", items, collectionFormat });
  const header = (format) => swagger({ responses: { 200: { headers: { Tags: list(format) } } } });
  const nested = (format) => swagger({ parameters: [{ name: "rows", in: "query", ...list("pipes", list(format)) }] });
  for (const version of [header, nested]) {
    expect(verdicts(version(undefined), version("csv"))).toEqual([]);
    expect(verdicts(version("csv"), version("ssv"))).toEqual(["breaking serialization-changed"]);
  }
});
