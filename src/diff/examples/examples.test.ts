import { expect, test } from "vitest";
import { api, integer, object, ref, returning, sending, string } from "../../../test/diff/documents.js";
import { compare } from "../index.js";

const examplesOf = (before, after, options = {}) =>
  compare(before, after, { examples: true, ...options }).changes.map(({ example }) => example);

test("a removed response field is shown by a whole response without it", () => {
  const required = ["id", "born", "code", "tags"];
  const properties = {
    id: { ...integer, minimum: 100, multipleOf: 7 },
    born: { ...string, format: "date" },
    code: { ...string, pattern: "^[A-Z]{2}-\\d+$" },
    tags: { type: "array", minItems: 2, uniqueItems: true, items: { enum: ["new", "old"] } },
    nickname: string,
  };
  const listing = (Pet) => returning({ type: "array", items: ref("Pet") }, { Pet });
  const before = listing(object({ ...properties, name: string }, { required: [...required, "name"] }));
  expect(examplesOf(before, listing(object(properties, { required })))).toEqual([
    {
      value: [{ id: 105, born: "2024-01-31", code: "AA-1", tags: ["new", "old"] }],
      schemaPath: "/paths/~1pets/post/responses/200/content/application~1json/schema",
      validIn: "after",
    },
  ]);
});

test("each change gets an example of that change", () => {
  const limited = (minLength, maxLength) =>
    api({ parameters: [{ name: "q", in: "query", schema: { ...string, minLength, maxLength } }] });
  const where = { schemaPath: "/paths/~1pets/post/parameters/0/schema", validIn: "before" };
  expect(examplesOf(limited(1, 20), limited(2, 7))).toEqual([
    { value: "aaaaaaaa", ...where },
    { value: "a", ...where },
  ]);
});

test("a variant's example carries its discriminator", () => {
  const schemas = {
    Cat: object({ kind: string, lives: integer }, { required: ["kind", "lives"] }),
    Dog: object({ kind: string }, { required: ["kind", "tricks"] }),
  };
  const union = (...names) => sending({ oneOf: names.map(ref), discriminator: { propertyName: "kind" } }, schemas);
  expect(examplesOf(union("Cat", "Dog"), union("Dog"))[0].value).toEqual({ kind: "Cat", lives: 1 });
});

test("only the chosen changes get examples", () => {
  const examples = (changes) => changes.slice(1);
  const found = examplesOf(object({ a: string, b: string }), object({ a: integer, b: integer }), { examples });
  expect(found.map((example) => example?.value)).toEqual([undefined, { b: "string" }]);
});

test("what no validator can confirm gets no example", () => {
  const beside = (other, name) => object({ other, name }, { required: ["other"] });
  const remote = { $ref: "https://example.com/a.json" };
  expect(examplesOf(beside(remote, string), beside(remote, integer))).toEqual([undefined, undefined]);
  expect(examplesOf(string, { ...string, format: "date" })).toEqual([undefined]);
  expect(examplesOf(string, { ...string, maxLength: 1e9 })).toEqual([undefined]);
});

test("a pattern that backtracks without end costs at most an example", () => {
  const stalling = `${"a".repeat(60)}!`;
  const schema = (pattern, name) =>
    object(
      { code: { ...string, pattern, examples: [stalling] }, [stalling]: string, name },
      { required: ["code"], patternProperties: { "^(a|a)+$": string } },
    );
  for (const pattern of ["^(a+)+$", "^(a+)+\\1$"]) {
    expect(compare(schema(pattern, string), schema(pattern, integer), { examples: true }).summary).toMatchObject({
      breaking: 1,
      total: 1,
    });
  }
  expect(compare({ enum: [stalling] }, { pattern: "^(a+)+$" }).summary.breaking).toBe(1);
});
