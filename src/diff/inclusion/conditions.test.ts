import { expect, test } from "vitest";
import { integer, object, sending, string, verdicts } from "../../../test/diff/documents.js";

const kind = (...values) => ({ properties: { kind: { enum: values } } });
// biome-ignore lint/suspicious/noThenProperty: it is JSON Schema's keyword
const when = (condition, outcome) => ({ type: "object", if: condition, then: outcome });
const needsLives = { required: ["lives"] };

test("a condition that holds in more cases tightens, and one that holds in fewer relaxes", () => {
  const cats = when(kind("cat"), needsLives);
  const felines = when(kind("cat", "lynx"), needsLives);
  expect(verdicts(cats, felines)).toEqual(["breaking constraint-tightened"]);
  expect(verdicts(felines, cats)).toEqual(["info constraint-relaxed"]);
  expect(verdicts(felines, cats, { direction: "response" })).toEqual(["breaking constraint-relaxed"]);
});

test("a condition need not repeat the type of the schema around it", () => {
  const typed = when({ type: "object", ...kind("cat") }, { type: "object", ...needsLives });
  expect(verdicts(when(kind("cat"), needsLives), typed, { direction: "both" })).toEqual([]);
});

test.each([
  ["then", (schema) => when(kind("cat"), schema)],
  ["dependentSchemas", (schema) => ({ type: "object", dependentSchemas: { kind: schema } })],
  ["contains", (schema) => ({ type: "array", contains: schema })],
])("a change under %s is harmless where it would be anywhere else", (_, wrap) => {
  const changedTo = (schema) => verdicts(sending(wrap(object({ name: string }))), sending(wrap(schema)));
  expect(changedTo(object({ name: string }, { title: "Cat" }))).toEqual(["info annotation-changed"]);
  expect(changedTo(object({ name: string, lives: integer }))).toEqual(["info property-added"]);
  expect(changedTo(object({ name: string }, needsLives))).toEqual(["breaking constraint-tightened"]);
});

test("an enum that leaves out one number of a range tightens it", () => {
  const range = { ...integer, minimum: 1, maximum: 3 };
  expect(verdicts(range, { ...integer, enum: [1, 2, 4] })).toEqual([
    "breaking constraint-tightened",
    "info constraint-relaxed",
  ]);
});

test("a recursive schema with patterns in a variant is not broken by a description", () => {
  const variant = {
    properties: { a: { maximum: 0 } },
    patternProperties: { "^a": { const: 6 } },
    additionalProperties: false,
  };
  const tree = {
    not: { dependentRequired: { a: ["a"] } },
    anyOf: [variant, true],
    additionalProperties: { $ref: "#" },
  };
  expect(verdicts(tree, { ...tree, description: "A tree" })).toEqual(["info annotation-changed"]);
});

test("a change in a recursive oneOf weighs the same as its mirror image", () => {
  const tree = (more) => ({
    contains: { $ref: "#" },
    oneOf: [{ not: { pattern: "^a" } }, { propertyNames: string, ...more }],
  });
  const bounded = tree({ exclusiveMaximum: 0 });
  const open = tree();
  const alarmsOf = (...sides) => verdicts(...sides).filter((verdict) => !verdict.startsWith("info"));
  expect(new Set(alarmsOf(bounded, open))).toEqual(new Set(["warning unverified-change"]));
  expect(alarmsOf(open, bounded, { direction: "response" })).toEqual(alarmsOf(bounded, open));
});
