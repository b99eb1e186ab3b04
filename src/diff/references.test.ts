import { expect, test } from "vitest";
import {
  alarms,
  api,
  filesOf,
  integer,
  json,
  object,
  ref,
  returning,
  sending,
  string,
  verdicts,
} from "../../test/diff/documents.js";
import { compare, referencedFiles } from "./index.js";

const pet = (name) => object({ name });

function compareTables(before, after, options = {}) {
  const files = { before: filesOf(before), after: filesOf(after) };
  return compare(before[files.before.root], after[files.after.root], { files, ...options });
}

test("a change in a shared, recursive component is reported once a direction, with every operation", () => {
  const document = (name) => {
    const operation = { requestBody: json(ref("Owner")), responses: { 200: json(ref("Pet")) } };
    const schemas = {
      Pet: object({ name, owner: ref("Owner") }),
      Owner: object({ pets: { type: "array", items: ref("Pet") } }),
    };
    return api(
      {},
      { paths: { "/b": { put: operation }, "/a": { post: operation }, "/c": { get: {} } }, components: { schemas } },
    );
  };
  const change = {
    code: "type-changed",
    severity: "breaking",
    message: 'The type of "Pet.name" changed from string to integer.',
    fingerprint: expect.stringMatching(/^[0-9a-f]{10}$/),
    side: "after",
    path: "/components/schemas/Pet/properties/name/type",
    operations: ["POST /a", "PUT /b"],
    before: "string",
    after: "integer",
  };
  expect(compare(document(string), document(integer))).toStrictEqual({
    kind: "openapi",
    summary: { breaking: 2, warning: 0, info: 0, total: 2 },
    recommendedBump: "major",
    changes: [
      { ...change, direction: "request" },
      { ...change, direction: "response" },
    ],
  });
});

test("a use that moves to another component is reported at the use", () => {
  const using = (name) => returning(object({ id: ref(name) }), { Text: string, Count: integer });
  expect(compare(using("Text"), using("Count")).changes).toMatchObject([
    { code: "type-changed", path: "/paths/~1pets/post/responses/200/content/application~1json/schema/properties/id" },
  ]);
});

test("a component that is wrapped in a union, or leaves an allOf, is not said to have changed", () => {
  const schemas = { Named: object({ name: string }), Aged: object({ age: integer }) };
  const messages = (before, after) =>
    compare(returning(before, schemas), returning(after, schemas)).changes.map(({ message }) => message);
  expect(messages(ref("Named"), { anyOf: [ref("Named"), ref("Aged")] })).toEqual([
    'The 200 response gained the variant "Aged".',
  ]);
  expect(messages({ allOf: [ref("Named"), ref("Aged")] }, { allOf: [ref("Aged")] })).toEqual([
    'The property "name" was removed from the 200 response.',
  ]);
});

test.each([
  ["$anchor", { $ref: "#name" }, { $anchor: "name" }, {}],
  ["$id", { $ref: "name.json" }, { $id: "https://example.com/name.json" }, { $id: "https://example.com/pet.json" }],
  ["a URN", { $ref: "urn:pets:name" }, { $id: "urn:pets:name" }, {}],
  ["draft 4's id", { $ref: "#name" }, { id: "#name" }, { $schema: "http://json-schema.org/draft-04/schema#" }],
  ["$dynamicAnchor", { $dynamicRef: "#name" }, { $dynamicAnchor: "name" }, {}],
  ["an escaped pointer", { $ref: "#/$defs/a%20b~1c" }, {}, {}],
])("a reference by %s is followed", (_, reference, identity, root) => {
  const schema = (type) => ({ ...root, ...pet(reference), $defs: { "a b/c": { ...identity, type } } });
  expect(verdicts(schema("string"), schema("string"))).toEqual([]);
  expect(verdicts(schema("string"), schema("integer"))).toEqual(["breaking type-changed"]);
});

test("a pointer under an $id starts from that $id", () => {
  const schema = (type) => pet({ $id: "inner", items: { $ref: "#/$defs/item" }, $defs: { item: { type } } });
  const [before, after] = ["string", "integer"].map((type) => ({ ...schema(type), $defs: { item: string } }));
  expect(verdicts(before, after)).toEqual(["breaking type-changed"]);
});

test("references lead through other files and back, and a change names its file", () => {
  const table = (name) => ({
    "api/root.yaml": api(
      {},
      { paths: { "/pets": { $ref: "paths/pets.yaml" } }, components: { schemas: { Id: integer } } },
    ),
    "api/paths/pets.yaml": { get: { responses: { 200: json({ $ref: "../../shared/pet.yaml#/Pet" }) } } },
    "shared/pet.yaml": {
      Pet: object({ name, id: { $ref: "../api/root.yaml#/components/schemas/Id" }, next: { $ref: "#/Pet" } }),
    },
  });
  expect(compareTables(table(string), table(string)).changes).toEqual([]);
  expect(compareTables(table(string), table(integer), { examples: true }).changes).toMatchObject([
    {
      file: "shared/pet.yaml",
      path: "/Pet/properties/name/type",
      operations: ["GET /pets"],
      example: { file: "api/paths/pets.yaml", value: { name: 1 } },
    },
  ]);
});

test("referencedFiles lists all that compare reads, and neither leaves the workspace", () => {
  const references = [
    "a.json#/x",
    "./b%20c.json",
    "../up.json",
    "../../out.json",
    "/etc/x",
    "..\\x",
    "%2e%2e/%2e%2e/x",
    "file:///x",
    "https://example.com/x",
  ];
  const discriminator = { propertyName: "kind", mapping: { cat: "cat.yaml" } };
  const schema = { anyOf: references.map(($ref) => ({ $ref })), discriminator, not: { $dynamicRef: "d.json" } };
  const read = new Set();
  const files = { root: "api/root.json", read: (path) => void read.add(path) };
  compare(schema, { ...schema, title: "Pets" }, { files: { before: files, after: files } });
  const expected = ["api/a.json", "api/b c.json", "api/cat.yaml", "api/d.json", "up.json"];
  expect(referencedFiles(schema, "api/root.json")).toEqual(expected);
  expect([...read].sort()).toEqual(expected);
});

const parameter = { name: "q", in: "query", schema: string };

/** Each puts its argument, or else a sound default, in one place of an API. */
const SLOTS = {
  schema: (it = string) => returning(it),
  property: (it = string) => sending(pet(it)),
  variant: (it = string) => sending({ anyOf: [it, integer] }),
  "allOf part": (it = pet(string)) => returning({ allOf: [it, object({ id: integer })] }),
  "path item": (it = { get: {} }) => api({}, { paths: { "/pets": it } }),
  paths: (it = { "/pets": { get: {} } }) => api({}, { paths: it }),
  operation: (it = { parameters: [parameter] }) => api({}, { paths: { "/pets": { get: it } } }),
  parameter: (it = parameter) => api({ parameters: [it] }),
  body: (it = json(string)) => api({ requestBody: it }),
  response: (it = json(string)) => api({ responses: { default: it } }),
  header: (it = { schema: string }) => api({ responses: { 200: { headers: { "x-rate": it } } } }),
  callback: (it = { "{$url}": { post: {} } }) => api({ callbacks: { done: it } }),
  "security scheme": (it = { type: "http" }) =>
    api({ security: [{ a: [] }] }, { components: { securitySchemes: { a: it } } }),
};

test.each(Object.entries(SLOTS))(
  "an unresolved %s is a warning when it comes or changes, and info when it stays",
  (_, slot) => {
    for (const $ref of ["https://example.com/a.json", "#/missing", "missing.yaml", "../outside.yaml"]) {
      expect(verdicts(slot(), slot({ $ref }))).toContain("warning unresolved-ref");
      expect(verdicts(slot({ $ref }), slot({ $ref: `${$ref}2` }))).toContain("warning unresolved-ref");
      expect(alarms(slot({ $ref }), slot())).not.toEqual([]);
      expect(verdicts(slot({ $ref }), slot({ $ref }))).toEqual(["info unresolved-ref"]);
      expect(compare(slot({ $ref }), slot({ $ref })).recommendedBump).toBe("none");
    }
  },
);

test("what stands beside an unchanged remote reference is still compared", () => {
  const schema = (name) => ({ allOf: [{ $ref: "https://example.com/base.json" }, pet(name)] });
  expect(verdicts(schema(string), schema(integer))).toEqual(["breaking type-changed", "info unresolved-ref"]);
});

test("a relative remote reference changes with its $id", () => {
  const schema = (version) => ({ $id: `https://example.com/${version}/pet.json`, ...pet({ $ref: "name.json" }) });
  expect(verdicts(schema("v1"), schema("v2"))).toEqual(["warning unresolved-ref"]);
});

test("a $ref inside an example is only data", () => {
  const schema = (title) => ({ title, examples: [{ $ref: "#/nowhere" }] });
  expect(verdicts(schema("One"), schema("Two"))).toEqual(["info annotation-changed"]);
});

test("the subtypes that only a discriminator selects are compared", () => {
  const pets = (lives, mapping) =>
    returning(ref("Pet"), {
      Pet: object({ kind: string }, { discriminator: { propertyName: "kind", mapping } }),
      Cat: { allOf: [ref("Pet"), object({ lives })] },
    });
  expect(verdicts(pets(integer), pets(string))).toEqual(["breaking type-changed"]);
  expect(verdicts(pets(integer, { cat: "Cat" }), pets(string, { cat: "Cat" }))).toEqual(["breaking type-changed"]);
  expect(compare(pets(integer, { cat: "Cat" }), pets(integer, { kitty: "Cat" })).changes).toMatchObject([
    { severity: "breaking", code: "discriminator-changed", message: expect.stringMatching(/"kitty" .* now selects/) },
    { severity: "info", code: "discriminator-changed", message: expect.stringMatching(/"cat" .* no longer selects/) },
  ]);
});

test("a union whose variants extend it is compared variant by variant", () => {
  const pets = (lives, [cat, dog] = ["Cat", "Dog"]) =>
    returning(ref("Pet"), {
      Pet: {
        ...object({ kind: string }),
        oneOf: [ref(cat), ref(dog)],
        discriminator: { propertyName: "kind", mapping: { cat, dog } },
      },
      [cat]: { allOf: [ref("Pet"), object({ lives })] },
      [dog]: { allOf: [ref("Pet"), object({ tricks: integer })] },
    });
  expect(verdicts(pets(integer), pets(string))).toEqual(["breaking type-changed"]);
  expect(verdicts(pets(integer), pets(integer, ["Feline", "Canine"]))).toEqual([]);
});

test("a file of definitions alone has each of them compared", () => {
  expect(verdicts({ $defs: { a: string, b: string } }, { $defs: { a: integer } })).toEqual([
    "breaking type-changed",
    "warning unverified-change",
  ]);
});

test("a file of components alone cannot change one of them unnoticed", () => {
  const shared = (parameters) => ({ openapi: "3.1.0", components: { parameters } });
  const limit = (schema) => ({ name: "limit", in: "query", schema });
  expect(verdicts(shared({ limit: limit(string) }), shared({ limit: limit(integer) }))).toEqual([
    "warning unverified-change",
  ]);
  expect(verdicts(shared({ limit: limit(string) }), shared({}))).toEqual(["warning unverified-change"]);
  expect(verdicts(shared({}), shared({ limit: limit(string) }))).toEqual([]);
});

test("draft 4's id names a schema also where no $schema says which draft it is", () => {
  const schema = (name) => ({
    id: "https://example.com/pet.json",
    properties: { name: { $ref: "#name" } },
    definitions: { name: { id: "#name", ...name } },
  });
  expect(verdicts(schema(string), schema(integer))).toEqual(["breaking type-changed"]);
});
