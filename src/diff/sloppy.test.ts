import { expect, test } from "vitest";
import { api, integer, object, ref, returning, sending, string, verdicts } from "../../test/diff/documents.js";
import { compare, parseDocument } from "./index.js";

test("closed parts of an allOf, which refuse each other's properties, hide no change in them", () => {
  const closed = (properties) => object(properties, { additionalProperties: false });
  const pet = (name) => ({ allOf: [closed({ id: integer }), closed({ name })] });
  expect(verdicts(sending(pet(string)), sending(pet(integer)))).toEqual(["breaking type-changed"]);
  expect(verdicts(pet(string), pet(integer))).toEqual([]);
});

test("an empty union hides no change beside it", () => {
  const pet = (name) => sending(object({ name }, { oneOf: [] }));
  expect(verdicts(pet(string), pet(integer))).toEqual(["breaking type-changed"]);
});

test("a change in a schema that contradicts itself is not verified", () => {
  const pet = (name) => sending({ allOf: [string, object({ name })] });
  expect(verdicts(pet(string), pet(integer))).toEqual(["warning unverified-change"]);
});

test("before OpenAPI 3.1, a wrong type beside a reference hides no change behind it", () => {
  const pet = (name) => ({ ...sending({ ...string, ...ref("Pet") }, { Pet: object({ name }) }), openapi: "3.0.3" });
  expect(verdicts(pet(string), pet(integer))).toEqual(["breaking type-changed"]);
});

test("an enum's value counts in an API although it lacks its quotes", () => {
  const versions = (...values) => ({ ...string, enum: values });
  expect(verdicts(sending(versions("beta", 1)), sending(versions("beta")))).toEqual(["breaking enum-value-removed"]);
  expect(verdicts(returning(versions("beta")), returning(versions("beta", 1)))).toEqual(["warning enum-value-added"]);
  expect(verdicts(versions("beta", 1), versions("beta"))).toEqual([]);
});

test("a reference that YAML took for a comment is named", () => {
  const after = sending(parseDocument("$ref: #/components/schemas/Pet"));
  expect(verdicts(sending(string), after)).toEqual(["warning unresolved-ref", "info type-widened"]);
  expect(compare(sending(string), after).changes[0].message).toContain("unquoted #");
  expect(verdicts(after, after)).toEqual(["info unresolved-ref"]);
});

test("required may be written as in YAML 1.1", () => {
  const taking = (required) => api({ parameters: [{ name: "size", in: "query", required }] });
  expect(verdicts(taking("no"), taking("yes"))).toEqual(["breaking became-required"]);
});

test("a parameter may carry its type itself", () => {
  const taking = (more) => api({ parameters: [{ name: "size", in: "query", ...integer, ...more }] });
  expect(verdicts(taking({}), taking({ required: true }))).toEqual(["breaking became-required"]);
  expect(verdicts(taking({}), taking({ maximum: 9 }))).toEqual(["breaking constraint-tightened"]);
});
