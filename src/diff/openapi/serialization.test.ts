import { expect, test } from "vitest";
import { api, integer, object, string, verdicts } from "../../../test/diff/documents.js";

const query = (name, schema, more) => ({ name, in: "query", schema, ...more });
const taking = (...parameters) => api({ parameters });
const page = object({ size: integer, sort: string });

test("an exploded object may be renamed, or split into parameters", () => {
  const split = taking(query("size", integer), query("sort", string));
  expect(verdicts(taking(query("page", page)), taking(query("paging", page)))).toEqual([]);
  expect(verdicts(taking(query("page", page)), split)).toEqual([]);
  expect(verdicts(split, taking(query("page", page)))).toEqual([]);
});

test("the names of a regrouped object are compared one by one", () => {
  const required = { required: true };
  const after = taking(query("size", { ...integer, maximum: 9 }, required), query("owner", string, required));
  expect(verdicts(taking(query("page", page)), after).sort()).toEqual([
    "breaking became-required",
    "breaking constraint-tightened",
    "breaking required-parameter-added",
    "warning parameter-removed",
  ]);
});

test.each([
  ["is not exploded", page, { explode: false }],
  ["is a deep object", page, { style: "deepObject" }],
  ["has rules of its own", { ...page, maxProperties: 1 }, {}],
])("an object that %s is not its properties", (_, schema, more) => {
  expect(verdicts(taking(query("page", schema, more)), taking(query("paging", schema, more)))).toEqual([
    "warning parameter-removed",
    "info parameter-added",
  ]);
});

test("a single value may become a list that is written by repeating the parameter", () => {
  const changedTo = (items, list, more) =>
    verdicts(taking(query("tag", string)), taking(query("tag", { type: "array", items, ...list }, more)));
  expect(changedTo(string)).toEqual(["info type-widened"]);
  expect(changedTo({ ...string, maxLength: 9 })).toEqual(["breaking constraint-tightened", "info type-widened"]);
  expect(changedTo(string, { minItems: 2 })).toEqual(["breaking type-changed"]);
  expect(changedTo(string, { contains: { const: "cat" } })).toEqual(["breaking type-changed"]);
  expect(changedTo(string, {}, { explode: false })).toEqual(["breaking type-changed"]);
});

const form = (part, contentType) => {
  const media = { schema: object({ part }), encoding: { part: { contentType } } };
  return api({ requestBody: { content: { "multipart/form-data": media } } });
};

test.each([
  [string, "text/plain"],
  [integer, "text/plain"],
  [page, "application/json"],
  [{ type: "array", items: page }, "application/json"],
  [{ type: "array", items: string }, "text/plain"],
  [{ ...string, format: "binary" }, "application/octet-stream"],
])("a part of %j is %s unless it says otherwise", (part, usual) => {
  expect(verdicts(form(part), form(part, usual))).toEqual([]);
  expect(verdicts(form(part), form(part, "image/png"))).toEqual(["breaking serialization-changed"]);
  expect(verdicts(form(part, "image/png"), form(part, `${usual}, image/*`))).toEqual(["info serialization-changed"]);
});
