import { expect, test } from "vitest";
import { api, integer, object, string, verdicts } from "../../test/diff/documents.js";
import { compare, DocumentError, parseDocument } from "./index.js";

function failure(action) {
  try {
    action();
  } catch (error) {
    expect(error).toBeInstanceOf(DocumentError);
    return error;
  }
  throw new Error("It did not fail");
}

const range = (length, make) => Array.from({ length }, (_, index) => make(index));
const definitions = (length, make) =>
  Object.fromEntries(range(length, (index) => [index, make({ $ref: `#/$defs/${index + 1}` }, index)]));
const chain = (length, make, end) => ({ $ref: "#/$defs/0", $defs: { ...definitions(length, make), [length]: end } });

test.each([
  ["a byte-order mark and CRLF", Buffer.from('\uFEFF{\r\n"type": "string"\r\n}'), "a.json"],
  ["a byte-order mark in text", "\uFEFFtype: string\r\n", undefined],
  ["document markers and comments", "# Pets\n---\ntype: string # a name\n...\n", "a.yaml"],
  ["a trailing divider", "type: string\n---\n", "a.yaml"],
  ["flow YAML", "{type: string}", undefined],
  ["JSON named as YAML", '{\n\t"type": "string"\n}', "a.yml"],
  ["YAML named as JSON", "type: string", "a.json"],
])("%s makes no difference", (_, input, name) => {
  expect(parseDocument(input, name)).toEqual(string);
});

test("YAML keeps dates, words and odd keys as they are, and applies anchors and merge keys", () => {
  const uses = range(800, (index) => `  p${index}: {<<: *base, title: *name}`).join("\n");
  const document = parseDocument(
    `x-base: &base {type: &name string}\nenum: [2024-01-31, no, on]\nproperties:\n  __proto__: *base\n  200: *base\n${uses}`,
  );
  expect(document.enum).toEqual(["2024-01-31", "no", "on"]);
  expect(Object.keys(document.properties).slice(0, 2)).toEqual(["200", "__proto__"]);
  expect(document.properties.p799).toEqual({ type: "string", title: "string" });
});

test.each([
  ["", /empty/],
  [" \n# only a comment\n", /empty/],
  ["<!DOCTYPE html>\n<html></html>", /HTML/],
  [Buffer.from("title: caf\xe9", "latin1"), /not UTF-8/],
  [Buffer.from("type: string", "utf16le"), /not UTF-8/],
  ["```yaml\ntype: string\n```", /code fence/],
  ["a: 1\n---\nb: 2", /2 YAML documents/],
  ['{\n"a": 1,\n}', /line 3: Invalid JSON: a trailing comma/],
  ['{\n"a": ,\n"b": 1}', /line 2: Invalid JSON/],
  ['{"a": 1,\n\n"b": [', /line 3: Invalid JSON: the text ends too early/],
  ["a: 1\nb:\n\tc: 2", /line 3: Invalid YAML/],
  ["a: 1\na: 2", /line 2: Invalid YAML: duplicate/],
])("%j is refused with its cause", (input, cause) => {
  const error = failure(() => parseDocument(input, "pets")).withSide("after");
  expect(error).toMatchObject({ code: "invalid_document", side: "after", file: "pets" });
  expect(error.message).toMatch(/^The after document \(pets\)/);
  expect(error.message).toMatch(cause);
});

const nested = (depth) => `${'{"a":'.repeat(depth)}1${"}".repeat(depth)}`;
const bomb = range(30, (level) => `l${level}: &l${level} [${level ? `*l${level - 1}, *l${level - 1}` : "x"}]`).join(
  "\n",
);

const levels = Array.from(
  { length: 8 },
  (_, level) => `"a${level + 1}":&a${level + 1} [${Array(9).fill(`*a${level}`)}]`,
);
const flowBomb = `{"a0":&a0 [1], ${levels}}`;

test.each([
  ["an alias bomb", bomb, "a.yaml", /aliases/],
  ["an alias bomb with no space before its anchors", flowBomb, "a.yaml", /aliases/],
  ["an alias that contains itself", "a: &a {b: *a}", "a.yaml", /500 levels/],
  ["deep JSON", nested(501), "a.json", /500 levels/],
  ["deep, broken JSON", "[".repeat(100_000), "a.json", /500 levels/],
  ["deep YAML", nested(100_000), "a.yaml", /500 levels/],
  ["a large file", new Uint8Array(32 * 1024 * 1024 + 1), "a.json", /32 MiB/],
])("%s exceeds a limit", (_, input, name, limit) => {
  expect(failure(() => parseDocument(input, name))).toMatchObject({
    code: "limit_exceeded",
    message: expect.stringMatching(limit),
  });
});

test.each(["a.json", "a.yaml"])("500 levels of %s are read and compared", (name) => {
  const deep = (type) => parseDocument(`${'{"items":'.repeat(499)}{"type":"${type}"}${"}".repeat(499)}`, name);
  expect(verdicts(deep("string"), deep("integer"), { examples: true })).toEqual(["breaking type-changed"]);
});

test.each([
  [api(), string, /is a JSON Schema, but the before document is an OpenAPI document/],
  [string, api(), /is an OpenAPI document, but/],
  [string, null, /empty/],
  [string, "Not Found", /plain text/],
  [string, [string], /a list/],
  [string, { message: "Not Found" }, /no JSON Schema keyword/],
  [api(), { asyncapi: "3.0.0" }, /AsyncAPI/],
  [api(), { openapi: "4.0.0" }, /version "4.0.0"/],
  [api(), { paths: {} }, /no "openapi" field/],
  [api(), { openapi: "3.0.0", paths: "none" }, /"paths" is not an object/],
])("compare names the side that is of no use: %#", (before, after, cause) => {
  expect(failure(() => compare(before, after))).toMatchObject({
    code: "invalid_document",
    side: "after",
    message: expect.stringMatching(cause),
  });
});

test("a forced kind never hides a difference", () => {
  expect(failure(() => compare(string, integer, { kind: "openapi" })).side).toBe("before");
  expect(verdicts(api(), api({}, { paths: {} }), { kind: "json-schema" })).toEqual(["warning unverified-change"]);
});

test("empty and boolean schemas, a numeric version and sloppy fields are documents", () => {
  expect(verdicts({}, true)).toEqual([]);
  expect(verdicts(true, false)).toEqual(["breaking type-narrowed"]);
  const sloppy = {
    openapi: 3,
    paths: { "/a": null, "/b": { get: null, put: { parameters: [null, 1], responses: { 200: null }, security: {} } } },
  };
  expect(verdicts(sloppy, { ...sloppy, paths: { "/b": { put: { parameters: null, responses: [] } } } })).toContain(
    "breaking endpoint-removed",
  );
});

test("an object that contains itself is refused", () => {
  const loop = () => {
    const schema = object({});
    return Object.assign(schema, { items: schema });
  };
  expect(failure(() => compare(loop(), loop())).code).toBe("limit_exceeded");
});

test("a loop of references is reported, not followed", () => {
  const loop = chain(2, (next) => next, { $ref: "#/$defs/0" });
  expect(verdicts(string, loop)).toEqual(["warning unresolved-ref"]);
  expect(verdicts({ allOf: [{ $ref: "#" }, string] }, { allOf: [{ $ref: "#" }, integer] })).toEqual([
    "breaking type-changed",
  ]);
});

test.each([
  ["properties", 3000, (next) => object({ a: next, b: next })],
  ["bare references", 3000, (next) => next],
  ["allOf that doubles", 60, (next) => ({ allOf: [next, next] })],
  ["nullable unions", 300, (next) => ({ anyOf: [object({ a: next, b: next }), { type: "null" }] })],
  [
    "tagged unions",
    60,
    (next) => ({ oneOf: ["a", "b"].map((tag) => object({ tag: { const: tag }, next }, { required: ["tag"] })) }),
  ],
])("a change is found at the end of a long chain of %s", (_, length, make) => {
  expect(verdicts(chain(length, make, string), chain(length, make, integer))).toEqual(["breaking type-changed"]);
});

test.each([
  [
    "unions side by side",
    (end) => ({ allOf: range(40, (index) => ({ oneOf: [{ required: [`a${index}`] }, object({ [index]: end })] })) }),
  ],
  ["unions that double", (end) => chain(40, (next) => ({ oneOf: [next, { ...next, minLength: 1 }] }), end)],
])("exponential %s end in a warning", (_, make) => {
  expect(verdicts(make(string), make(string))).toEqual([]);
  expect(verdicts(make(string), make(integer))).toEqual(["warning unverified-change"]);
});

test("a chain of allOf that is too long to flatten is refused", () => {
  const long = (end) => chain(20_000, (next) => ({ allOf: [next] }), end);
  expect(failure(() => compare(long(string), long(integer))).code).toBe("limit_exceeded");
});

test("a union of a thousand variants is compared variant by variant", () => {
  const variant = (index, description) => object({ tag: { const: index } }, { required: ["tag"], description });
  const [before, after] = ["Old", "New"].map((description) => range(1000, (index) => variant(index, description)));
  const { summary } = compare({ oneOf: before }, { oneOf: after.slice(1).reverse() });
  expect(summary).toEqual({ breaking: 1, warning: 0, info: 999, total: 1000 });
});

test.each([
  ["{", 1],
  ["a: 1\nb: [2,\n\n", 2],
  ['a: 1\r\nb: "two\r\n', 2],
])("YAML that ends too early is refused at a line that it has: %j", (text, line) => {
  expect(() => parseDocument(text)).toThrow(`Line ${line}: Invalid YAML`);
});
