import { describe, expect, test } from "vitest";
import { alarms, integer, object, ref, returning, sending, string, verdicts } from "../../../test/diff/documents.js";
import { compare } from "../index.js";

const messages = (before, after) => compare(before, after).changes.map(({ message }) => message);
const needing = (properties) => object(properties, { required: Object.keys(properties) });

describe("an enum that is written as a union", () => {
  const titled = (...values) => values.map((value) => ({ title: value.toUpperCase(), const: value }));

  test.each([
    ["constants", (...values) => ({ ...string, oneOf: titled(...values) })],
    [
      "constants with a format",
      (...values) => ({ oneOf: titled(...values).map((one) => ({ ...one, format: "color" })) }),
    ],
    ["constants beside a pattern", (...values) => ({ oneOf: [...titled(...values), { ...string, pattern: "^x-" }] })],
    ["constants beside null", (...values) => ({ anyOf: [...titled(...values), { type: "null" }] })],
    [
      "lists",
      (first, second, ...rest) => ({
        anyOf: [{ enum: [first] }, { enum: [second] }, ...rest.map((one) => ({ enum: [one] }))],
      }),
    ],
  ])("of %s changes as a plain one does", (_, union) => {
    const two = union("a", "b");
    const three = union("a", "b", "c");
    expect(verdicts(returning(two), returning(three))).toEqual(["warning enum-value-added"]);
    expect(verdicts(sending(three), sending(two))).toEqual(["breaking enum-value-removed"]);
    expect(verdicts(sending(two), sending(union("a", "c")))).toEqual([
      "breaking enum-value-removed",
      "info enum-value-added",
    ]);
  });

  test("keeps the annotations of its values, and a value that stands twice is still refused", () => {
    const [red, blue] = titled("red", "blue");
    expect(verdicts(sending({ oneOf: [red, blue] }), sending({ oneOf: [{ ...red, deprecated: true }, blue] }))).toEqual(
      ["info marked-deprecated"],
    );
    expect(alarms({ oneOf: [red, blue] }, { oneOf: [red, blue, red] })).toContain("breaking variant-added");
  });

  test("may grow from one value, as a plain one may from none", () => {
    expect(verdicts(returning({ oneOf: titled("a") }), returning({ oneOf: titled("a", "b") }))).toEqual([
      "warning enum-value-added",
    ]);
    expect(verdicts(returning({ ...string, enum: [] }), returning({ ...string, enum: ["a"] }))).toEqual([
      "warning enum-value-added",
    ]);
  });

  test("narrows a schema when it is filled, and the message names all its values", () => {
    const [empty, filled] = [[], titled("red", "blue")].map((oneOf) => ({ ...string, oneOf }));
    expect(alarms(returning(empty), returning(filled))).toEqual([]);
    expect(messages(sending(empty), sending(filled))).toEqual(['The request body must now be "red" or "blue".']);
  });

  test("is not blamed for a narrower list beside it", () => {
    const version = (values) =>
      returning(object({ kind: { enum: values, allOf: [ref("Kind")] } }), { Kind: { oneOf: titled("a", "b", "c") } });
    expect(messages(version(["a"]), version(["a", "b"]))).toEqual(['"kind" in the 200 response may now be "b".']);
  });
});

describe("an object that is split by its tag", () => {
  const note = (role, text = string) => needing({ role, text });
  const whole = note({ enum: ["driver", "clerk"] });
  const split = (...roles) => ({ oneOf: roles.map((role) => note({ const: role })) });

  test("is the same object, both ways and in both directions", () => {
    for (const wrap of [sending, returning, (schema) => schema]) {
      expect(alarms(wrap(whole), wrap(split("driver", "clerk")))).toEqual([]);
      expect(alarms(wrap(split("driver", "clerk")), wrap(whole))).toEqual([]);
    }
    const optional = (role) => ({ ...note(role), required: ["text"] });
    const either = { anyOf: [optional({ const: "driver" }), optional({ const: "clerk" })] };
    expect(alarms(optional({ enum: ["driver", "clerk"] }), either)).toEqual([]);
    expect(alarms(sending(optional({ enum: ["driver", "clerk"] })), sending(split("driver", "clerk")))).toEqual([
      "breaking became-required",
    ]);
    expect(alarms(note({ type: "boolean" }), split(true, false))).toEqual([]);
  });

  test("still shows a value that has no variant, and a variant that asks for more", () => {
    const three = note({ enum: ["driver", "clerk", "boss"] });
    expect(compare(sending(three), sending(split("driver", "clerk"))).changes[0]).toMatchObject({
      severity: "breaking",
      code: "enum-value-removed",
      before: "boss",
    });
    const stricter = { oneOf: [note({ const: "driver" }), note({ const: "clerk" }, { ...string, maxLength: 1 })] };
    expect(compare(sending(whole), sending(stricter), { examples: true }).changes[0]).toMatchObject({
      code: "constraint-tightened",
      example: { value: { role: "clerk" } },
    });
  });
});

test.each([
  ["list", (items) => ({ type: "array", items })],
  ["map", (additionalProperties) => ({ type: "object", additionalProperties })],
  ["list of lists", (items) => ({ type: "array", items: { type: "array", items } })],
])("a %s of any objects hides no change to one of described objects", (_, of) => {
  const version = (Crate) => returning({ anyOf: [of(ref("Crate")), of({ type: "object" })] }, { Crate });
  expect(alarms(version(needing({ code: string })), version(object({})))).toEqual(["breaking property-removed"]);
});

describe("a discriminator's values", () => {
  const schemas = { Cat: needing({ kind: string, lives: integer }), Dog: needing({ kind: string, breed: string }) };
  const pets = (wrap, mapping, own = schemas) =>
    wrap({ oneOf: [ref("Cat"), ref("Dog")], discriminator: { propertyName: "kind", mapping } }, own);
  const usual = { cat: "Cat", dog: "Dog" };

  test.each([sending, returning])("break when they are renamed or swapped", (wrap) => {
    expect(alarms(pets(wrap, usual), pets(wrap, { kitten: "Cat", dog: "Dog" }))).toEqual([
      "breaking discriminator-changed",
    ]);
    expect(alarms(pets(wrap, usual), pets(wrap, { cat: "Dog", dog: "Cat" }))).toEqual(
      Array(2).fill("breaking discriminator-changed"),
    );
  });

  test("may grow in a request, and mean nothing where the tag could never have them", () => {
    expect(alarms(pets(sending, usual), pets(sending, { ...usual, kitten: "Cat" }))).toEqual([]);
    const fixed = { Cat: needing({ kind: { const: "cat" } }), Dog: needing({ kind: { const: "dog" } }) };
    expect(alarms(pets(sending, undefined, fixed), pets(sending, usual, fixed))).toEqual([]);
  });
});

test("a new variant of open objects is a warning, unless something tells it from the others", () => {
  const card = needing({ card: string });
  const bank = needing({ iban: string });
  const found = (olds, added, more = {}) =>
    verdicts(sending({ oneOf: olds, ...more }), sending({ oneOf: [...olds, added], ...more }));
  expect(found([card, bank], needing({ wallet: string }))).toEqual(["warning variant-added"]);
  expect(found([card, bank], needing({ kind: { const: "wallet" } }))).toEqual(["info variant-added"]);
  expect(found([{ ...card, additionalProperties: false }, string], needing({ wallet: string }))).toEqual([
    "info variant-added",
  ]);
  expect(found([card, bank], needing({ wallet: string }), { discriminator: { propertyName: "kind" } })).toEqual([
    "info variant-added",
  ]);
});

describe("a component that did not change is never said to have", () => {
  const Base = object({ name: { ...string, maxLength: 5 }, size: integer }, { required: ["size"] });

  test.each([
    ["it leaves a union", { oneOf: [ref("Base"), string] }, object({ name: string })],
    ["it joins an allOf", object({ name: string }), { allOf: [object({ name: string }), ref("Base")] }],
    ["it leaves an allOf", { allOf: [object({ name: string }), ref("Base")] }, object({ name: string })],
    ["a use of it is wrapped", object({ a: ref("Base") }), object({ a: { allOf: [ref("Base"), ref("More")] } })],
    ["a use of it allows null", object({ a: ref("Base") }), object({ a: { ...ref("Base"), nullable: true } })],
  ])("where %s", (_, before, after) => {
    for (const wrap of [sending, returning]) {
      const version = (Pet) => wrap(ref("Pet"), { Pet, Base, More: needing({ extra: string }) });
      const { changes } = compare(version(before), version(after));
      expect(changes).not.toEqual([]);
      for (const { path, message } of changes) {
        expect(path).toMatch(/^\/components\/schemas\/Pet\b/);
        expect(message.replace(/^.* in place of .*, so |the variant "Base"/, "")).not.toMatch(/"(Base|More)\b/);
      }
    }
  });
});

test("a message about a list's items does not name the list", () => {
  const tags = (items) => returning(ref("Pet"), { Pet: object({ tags: { type: "array", items } }) });
  expect(messages(tags(string), tags({ ...string, nullable: true }))).toEqual(['"Pet.tags[]" may now be null.']);
});
