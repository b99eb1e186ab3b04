import fc from "fast-check";
import { expect, test } from "vitest";
import { editedSchemas, instances, schemas, subschemas, validatorOf } from "../../test/diff/arbitraries.js";
import { compare } from "./index.js";

const runs = (numRuns) => ({ seed: Number(process.env.SEED ?? 1), numRuns: numRuns * Number(process.env.TIMES ?? 1) });
const alarms = (result) => result.changes.filter(({ severity }) => severity !== "info");

test("an instance that Ajv accepts before and refuses after is never met with silence", () => {
  let broken = 0;
  fc.assert(
    fc.property(editedSchemas, ({ before, after }) => {
      const was = validatorOf(before);
      const is = validatorOf(after);
      for (const [direction, accepting, refusing] of [
        ["request", was, is],
        ["response", is, was],
      ]) {
        const witness = instances.find((instance) => accepting(instance) === true && refusing(instance) === false);
        if (witness === undefined) continue;
        broken++;
        expect(alarms(compare(before, after, { direction })), `${direction} ${JSON.stringify(witness)}`).not.toEqual(
          [],
        );
      }
    }),
    runs(1300),
  );
  expect(broken).toBeGreaterThan(400);
});

test("Ajv confirms every example, and asking for examples changes no verdict", () => {
  let confirmed = 0;
  fc.assert(
    fc.property(editedSchemas, (documents) => {
      const { before, after } = documents;
      const result = compare(before, after, { direction: "both", examples: true });
      const plain = result.changes.map(({ example, ...change }) => change);
      expect({ ...result, changes: plain }).toEqual(compare(before, after, { direction: "both" }));
      const examples = result.changes.flatMap(({ example }) => example ?? []);
      if (examples.length === 0) return;
      const was = validatorOf(before);
      const is = validatorOf(after);
      for (const { value, validIn, schemaPath } of examples) {
        // Where Ajv's own code throws, it has no verdict.
        if (was(value) === undefined || is(value) === undefined) continue;
        confirmed++;
        expect([schemaPath, was(value), is(value)], JSON.stringify(value)).toEqual([
          "",
          validIn === "before",
          validIn === "after",
        ]);
      }
    }),
    runs(600),
  );
  expect(confirmed).toBeGreaterThan(200);
});

/** Other spellings of one schema object, each in place. */
const REWRITES = [
  (schema) => Object.assign(schema, { description: "Reworded" }),
  (schema) => ["allOf", "anyOf", "oneOf", "required", "enum"].map((key) => schema[key]?.reverse()),
  (schema) => replace(schema, Object.fromEntries(Object.entries(schema).reverse())),
  (schema) => replace(schema, { allOf: [own(schema)] }),
  (schema, root) => {
    const name = `moved${Object.keys(root.$defs).length}`;
    root.$defs[name] = own(schema);
    replace(schema, { $ref: `#/$defs/${name}` });
  },
  (schema) => {
    if ("const" in schema && !schema.enum) replace(schema, { ...schema, const: undefined, enum: [schema.const] });
  },
  (schema) => {
    if (!Array.isArray(schema.type) || schema.anyOf) return;
    replace(schema, { ...schema, type: undefined, anyOf: schema.type.map((type) => ({ type })) });
  },
  (schema) => {
    // Draft 4's flag must stay beside its bound.
    if (schema.exclusiveMinimum === true) return;
    const { type, required, minimum, ...rest } = schema;
    replace(schema, { ...rest, allOf: [{ type, minimum }, { allOf: [{ required }, ...(schema.allOf ?? [])] }] });
  },
  (schema) => {
    if (typeof schema.exclusiveMinimum !== "number" || "minimum" in schema) return;
    Object.assign(schema, { minimum: schema.exclusiveMinimum, exclusiveMinimum: true });
  },
];

const own = ({ $defs, ...keywords }) => keywords;

function replace(schema, keywords) {
  const copy = { ...keywords, $defs: schema.$defs };
  for (const key of Object.keys(schema)) delete schema[key];
  for (const [key, value] of Object.entries(copy)) if (value !== undefined) schema[key] = value;
}

test("a schema against itself has no changes, and against a rewrite nothing above info", () => {
  const steps = fc.array(fc.tuple(fc.nat(), fc.nat(REWRITES.length - 1)), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(schemas, steps, (before, rewrites) => {
      const after = structuredClone(before);
      expect(compare(before, after, { direction: "both" }).changes).toEqual([]);
      for (const [at, rewrite] of rewrites) {
        const all = subschemas(after);
        REWRITES[rewrite](all[at % all.length], after);
      }
      const text = JSON.stringify(after);
      expect(alarms(compare(before, JSON.parse(text), { direction: "both" })), text).toEqual([]);
    }),
    runs(500),
  );
});

/** The catalogue is lopsided on purpose for these, so they are mirrored only as far as being reported. */
const LOPSIDED = /^(enum-value|additional-properties|property|variant)-|^required-property/;

test("swapping the sides and the direction mirrors the verdict", () => {
  fc.assert(
    fc.property(editedSchemas, ({ before, after }) => {
      const results = [
        compare(before, after, { direction: "request" }),
        compare(after, before, { direction: "response" }),
      ];
      const codes = results.flatMap(({ changes }) => changes.map(({ code }) => code));
      const [forwards, backwards] = results.map(({ summary }) => summary);
      if (!codes.some((code) => LOPSIDED.test(code))) expect(backwards.breaking > 0).toBe(forwards.breaking > 0);
      if (!codes.includes("property-removed")) {
        expect(backwards.breaking + backwards.warning > 0).toBe(forwards.breaking + forwards.warning > 0);
      }
      expect(backwards.total > 0).toBe(forwards.total > 0);
    }),
    runs(500),
  );
});
