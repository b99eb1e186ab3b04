import { expect, test } from "vitest";
import { api, filesOf, integer, json, object, ref, sending, string } from "../../../test/diff/documents.js";
import { compare } from "../index.js";

const names = (before, after, options = {}) =>
  compare(before, after, options)
    .changes.filter(({ severity }) => severity !== "info")
    .map(({ fingerprint }) => fingerprint)
    .sort();

/** The same document with its keys, and the lists whose order means nothing, the other way round. */
function reversed(value) {
  if (Array.isArray(value)) return value.map(reversed).reverse();
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value)
      .map(([key, member]) => [key, reversed(member)])
      .reverse(),
  );
}

const query = (name, schema, more = {}) => ({ name, in: "query", schema, ...more });
const tagged = (kind, more) => object({ kind: { const: kind }, ...more }, { required: ["kind"] });
const secured = (scopes, name = "X-Key") =>
  api({ security: [{ key: scopes }] }, { components: { securitySchemes: { key: { type: "apiKey", name } } } });

test("a change says which document its path points into", () => {
  const { changes } = compare(sending(object({ a: string })), sending(object({ b: string })));
  expect(changes.map(({ code, side }) => [code, side])).toEqual([
    ["property-removed", "before"],
    ["property-added", "after"],
  ]);
  expect(changes[0].fingerprint).toMatch(/^[0-9a-f]{10}$/);
});

test("fingerprints survive reordered keys, parameters, variants and values", () => {
  const version = (type, more) =>
    api({
      parameters: [query("a", string), query("b", { type }), query("c", { type: "string", ...more })],
      requestBody: json({ oneOf: [tagged("cat", { age: { type } }), tagged("dog", { age: { type } }), integer] }),
    });
  const before = version("string", {});
  const after = version("boolean", { enum: ["x", "y"] });
  expect(new Set(names(before, after)).size).toBe(4);
  expect(names(reversed(before), reversed(after))).toEqual(names(before, after));
});

test("a fingerprint survives another operation, another change, new prose and another folder", () => {
  const pet = (name, more = {}) => ({ Pet: object({ name, ...more }) });
  const [name] = names(sending(ref("Pet"), pet(string)), sending(ref("Pet"), pet(integer)));
  const [before, after] = [pet(string, { age: integer }), pet({ ...integer, description: "A number" })].map(
    (schemas) => {
      const document = sending(ref("Pet"), schemas);
      return { ...document, paths: { "/cats": document.paths["/pets"], ...document.paths } };
    },
  );
  expect(names(before, after)).toContain(name);

  const inFolder = (folder) => {
    const root = { $ref: "parts/pet.json" };
    const side = (pet) => filesOf({ [`${folder}api.json`]: root, [`${folder}parts/pet.json`]: pet });
    return names(root, root, { files: { before: side(string), after: side(integer) } });
  };
  expect(inFolder("")).toHaveLength(1);
  expect(inFolder("orders/api/")).toEqual(inFolder(""));
});

const long = "a".repeat(300);
const needing = (properties, ...required) => sending(object(properties, { required }));

test.each([
  ["removed value", sending({ enum: ["a", "b", "c"] }), (index) => sending({ enum: ["c", "ab"[index]] })],
  ["long value", sending({ enum: [1, `${long}0`, `${long}1`] }), (index) => sending({ enum: [1, long + index] })],
  ["limit", sending({ maxLength: 9 }), (index) => sending({ maxLength: index })],
  ["kind of bound", sending({ minimum: 1 }), (index) => sending({ minimum: 2, exclusiveMinimum: index > 0 })],
  ["type", sending(string), (index) => sending({ type: ["integer", "boolean"][index] })],
  ["pattern", sending(string), (index) => sending({ ...string, pattern: long + index })],
  ["required name", needing({}), (index) => needing({}, "ab"[index])],
  ["type of a new property", needing({}), (index) => needing({ a: [string, integer][index] }, "a")],
  ["new parameter", api(), (index) => api({ parameters: [query("ab"[index], string, { required: true })] })],
  ["excluded schema", sending({}), (index) => sending({ not: ref("No") }, { No: { const: index } })],
  ["condition", sending({}), (index) => sending(JSON.parse(`{"if": {"const": ${index}}, "then": false}`))],
  ["unreadable limit", sending({ maxLength: "short" }), (index) => sending({ maxLength: `long${index}` })],
  ["scope", secured([]), (index) => secured(["ab"[index]])],
  ["name of a key", secured([]), (index) => secured([], `X-${index}`)],
])("another %s is another change", (_, before, version) => {
  const [first, second] = [0, 1].map((index) => names(before, version(index)));
  expect([first.length, second.length]).toEqual([1, 1]);
  expect(first).not.toEqual(second);
});
