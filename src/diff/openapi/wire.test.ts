import { describe, expect, test } from "vitest";
import {
  alarms,
  api,
  filesOf,
  integer,
  json,
  object,
  ref,
  sending,
  string,
  verdicts,
} from "../../../test/diff/documents.js";
import { compare, parseDocument, referencedFiles } from "../index.js";

const messages = (before, after) => compare(before, after).changes.map(({ message }) => message);
const answering = (responses) => api({ responses });

describe("a default response", () => {
  const problem = json(object({ code: string }, { required: ["code"] }));
  const general = answering({ 200: json(integer), default: problem });
  const with404 = (response) => answering({ 200: json(integer), 404: response, default: problem });

  test("stands for the statuses that leave it or fall under it", () => {
    expect(alarms(general, with404(problem))).toEqual([]);
    expect(verdicts(with404(problem), general)).toEqual([]);
    expect(alarms(general, with404(json(string)))).toEqual(["breaking type-changed"]);
    expect(messages(with404(json(string)), general)).toEqual([
      "The 404 response now falls under the default response, so the type of the 404 response changed from string to object.",
    ]);
  });

  test("covers a success only where it is not the word for errors", () => {
    expect(alarms(general, answering({ 200: json(integer), 201: json(string), default: problem }))).toEqual([]);
    expect(alarms(answering({ default: problem }), general)).toEqual(["breaking type-changed"]);
    expect(alarms(general, answering({ default: problem }))).toEqual(["breaking response-removed"]);
    expect(alarms(answering({ 200: json(string) }), answering({ default: json(string) }))).toEqual([]);
  });
});

describe("an operation's address", () => {
  const at = (path, ...urls) =>
    api({}, { paths: { [path]: { get: { responses: { 200: {} } } } }, servers: urls.map((url) => ({ url })) });

  test.each([
    [at("/pets/{id}", "https://a.example/v1"), at("/v1/pets/{key}", "https://a.example"), []],
    [at("/v1/pets"), at("/pets", "/v1/"), []],
    [at("/pets", "https://a.example/v1"), at("/pets", "https://a.example/v2"), ["breaking server-removed"]],
    [at("/pets", "https://a.example/v1"), at("/pets", "https://b.example/v2"), ["breaking server-removed"]],
    [at("/pets", "/v1.1"), at("/pets", "/v1.2"), ["breaking server-removed"]],
    [at("/pets", "/v1"), at("/pets"), ["breaking server-removed"]],
    [at("/pets", "https://a.example/v1"), at("/pets", "https://b.example/v1"), ["warning server-removed"]],
    [at("/pets", "a.example/v1"), at("/pets", "b.example/v1"), ["warning server-removed"]],
    [at("/pets", "/v1", "/v2"), at("/pets", "/v2"), ["warning server-removed"]],
    [at("/pets", "//a/v1", "//b/v1"), at("/pets", "//a/v2", "//b/v1"), ["breaking server-removed"]],
    [at("/pets", "/v1"), at("/pets", "/v2", "/v1"), []],
  ])("is its server's path and its own: %#", (before, after, expected) => {
    expect(verdicts(before, after)).toEqual(expected);
  });

  test("moves with a variable's default, and with a server of its own", () => {
    const versioned = (value) =>
      api({}, { servers: [{ url: "/{version}", variables: { version: { default: value } } }] });
    expect(messages(versioned("v1"), versioned("v2"))).toEqual([
      'The server\'s path changed from "/v1" to "/v2", which moves each of its operations.',
    ]);
    expect(verdicts(api(), api({ servers: [{ url: "/beta" }] }))).toEqual(["breaking server-removed"]);
  });
});

test.each([
  ["; charset=utf-8", "; charset=utf-16", true, true],
  ["; charset=utf-16", "; charset=UTF8", true, true],
  ["", "; charset=iso-8859-1", true, true],
  ["; charset=utf-16", "", false, true],
  ["; charset=us-ascii", "; charset=utf-8", false, true],
  ["; charset=utf-8", "; charset=us-ascii", true, false],
  ["", '; charset="UTF-8"', false, false],
  ["; charset=latin1", ";charset=ISO-8859-1", false, false],
])("text/plain%s becomes text/plain%s", (before, after, breaksRequests, breaksResponses) => {
  const text = (parameters) => ({ content: { [`text/plain${parameters}`]: { schema: string } } });
  const found = [(body) => api({ requestBody: body }), (body) => answering({ 200: body })].map((wrap) =>
    alarms(wrap(text(before)), wrap(text(after))),
  );
  expect(found).toEqual(
    [breaksRequests, breaksResponses].map((breaks) => (breaks ? ["breaking media-type-removed"] : [])),
  );
});

test.each(["Accept", "content-type", "AUTHORIZATION"])(
  "a header parameter named %s counts only in Swagger 2",
  (name) => {
    const parameters = [{ name, in: "header", required: true, type: "string" }];
    expect(verdicts(api(), api({ parameters }))).toEqual([]);
    expect(verdicts(api({ parameters }), api())).toEqual([]);
    const swagger = (operation) => ({ swagger: "2.0", paths: api(operation).paths });
    expect(verdicts(swagger(), swagger({ parameters }))).toEqual(["breaking required-parameter-added"]);
  },
);

const FORMS = ["application/x-www-form-urlencoded", "multipart/form-data"];
const posting = (type, schema, encoding) => api({ requestBody: { content: { [type]: { schema, encoding } } } });
const list = (items) => ({ type: "array", items });

test.each([
  [{}, string, ["info type-changed"]],
  [{ maxLength: 3 }, { ...string, maxLength: 3 }, ["info type-changed"]],
  [list({}), list(string), ["info type-changed"]],
  [integer, string, ["warning type-changed"]],
  [{ ...integer, minimum: 0 }, { ...string, pattern: "^\\d+$" }, ["warning type-changed"]],
  [{ enum: [1, 2] }, { ...string, enum: ["1", "2"] }, ["warning type-changed"]],
  [{ type: "boolean" }, { ...string, enum: ["true", "false"] }, ["warning type-changed"]],
  [integer, { ...string, pattern: "^\\d+$" }, ["breaking type-changed"]],
  [integer, { ...string, format: "uuid" }, ["breaking type-changed"]],
  [string, integer, ["breaking type-changed"]],
  [list(string), string, ["breaking type-changed"]],
  [{}, { ...string, maxLength: 3 }, ["breaking type-narrowed", "breaking constraint-tightened"]],
])("a parameter, header or form field is text on the wire: %j to %j", (writer, reader, expected) => {
  const query = (schema) => api({ parameters: [{ name: "q", in: "query", schema }] });
  expect(verdicts(query(writer), query(reader)).sort()).toEqual(expected.toSorted());
  const header = (schema) => answering({ 200: { headers: { Q: { schema } } } });
  const severities = (found) => found.map((verdict) => verdict.split(" ")[0]);
  expect(severities(verdicts(header(reader), header(writer)))).toEqual(severities(expected));
  for (const type of FORMS) {
    const [before, after] = [writer, reader].map((q) => posting(type, object({ q })));
    expect(verdicts(before, after).sort(), type).toEqual(expected.toSorted());
  }
});

describe("text on the wire", () => {
  const change = (wrap) => verdicts(wrap(integer), wrap(string));
  const nested = (encoding) => (id) => posting(FORMS[0], object({ q: object({ id }) }), { q: encoding });

  test("ends where a form's field is JSON", () => {
    expect(change(nested({}))).toEqual(["breaking type-changed"]);
    expect(change((q) => posting(FORMS[1], object({ q }), { q: { contentType: "application/json" } }))).toEqual([
      "breaking type-changed",
    ]);
  });

  test("includes the members of a deep object, and the fields of Swagger 2", () => {
    const deep = { style: "deepObject", explode: true };
    const query = (id) => api({ parameters: [{ name: "q", in: "query", ...deep, schema: object({ id }) }] });
    const swagger = (q) => ({
      swagger: "2.0",
      paths: api({ parameters: [{ name: "q", in: "formData", ...q }] }).paths,
    });
    for (const wrap of [nested(deep), query, swagger]) expect(change(wrap)).toEqual(["warning type-changed"]);
  });

  test("takes an untyped part for a file", () => {
    const upload = (file) => posting(FORMS[1], object({ file }));
    expect(alarms(upload({}), upload({ ...string, format: "binary" }))).toEqual([]);
  });

  test("hides neither a new default or limit, nor the break in JSON that shares the schema", () => {
    const query = (schema) => api({ parameters: [{ name: "q", in: "query", schema }] });
    expect(verdicts(query({ default: 1 }), query({ ...string, default: "1" }))).toEqual(["info type-changed"]);
    expect(alarms(query({ default: 1 }), query({ ...string, default: "2" }))).toEqual(["warning default-changed"]);
    expect(alarms(query(list({})), query({ ...list(string), maxItems: 2 }))).toEqual(["breaking constraint-tightened"]);
    const media = { schema: ref("Pet") };
    const shared = (id) =>
      api(
        { requestBody: { content: { [FORMS[0]]: media, "application/json": media } } },
        { components: { schemas: { Pet: object({ id }) } } },
      );
    expect(change(shared)).toEqual(["breaking type-changed", "warning type-changed"]);
  });
});

test.each([
  [string, "binary", "info"],
  [integer, "int64", "warning"],
  [{ type: "number" }, "double", "warning"],
  [string, "ip-address", "warning"],
  [integer, "int32", "breaking"],
  [string, "uuid", "breaking"],
  [{ ...string, format: "byte" }, "binary", "breaking"],
])("%j gains the format %s", (schema, format, severity) => {
  expect(verdicts(sending(schema), sending({ ...schema, format }))).toEqual([`${severity} format-changed`]);
});

test("references go by a document's $self, also to the files beside it", () => {
  const $self = "https://pets.example/api/openapi";
  const version = (reference, schemas) => ({ ...sending({ $ref: reference }, schemas), $self });
  for (const address of [$self, "openapi", "/api/openapi"]) {
    const reference = `${address}${ref("Code").$ref}`;
    expect(verdicts(version(reference, { Code: string }), version(reference, { Code: integer }))).toEqual([
      "breaking type-changed",
    ]);
  }
  const root = version("https://pets.example/api/code.json");
  const side = (code) => filesOf({ "openapi.json": root, "code.json": code });
  expect(referencedFiles(root, "openapi.json")).toEqual(["code.json"]);
  expect(verdicts(root, root, { files: { before: side(string), after: side(integer) } })).toEqual([
    "breaking type-changed",
  ]);
});

test.each([
  [[{ key: ["pets:read"] }], "X-Key", 'they now need the scope "pets:read".'],
  [[{ key: [], other: ["admin"] }], "X-Key", 'they now need "other" with the scope "admin".'],
  [[{ key: [] }], "X-Token", 'they now need "key" as it is now defined, with name "X-Token".'],
])("tightened security names what is needed: %j", (security, name, ending) => {
  const secured = (list, header) =>
    api(
      { security: list },
      { components: { securitySchemes: { key: { type: "apiKey", in: "header", name: header } } } },
    );
  expect(messages(secured([{ key: [] }], "X-Key"), secured(security, name))).toEqual([expect.stringContaining(ending)]);
});

test.each([
  ['a:\n  b: {\n    "c": 1\n  }\n', { a: { b: { c: 1 } } }],
  ["a:\n  b: [\n  1,\n  2\n  ]\n", { a: { b: [1, 2] } }],
  ['a:\n  b: "one\n  two"\n', { a: { b: "one two" } }],
  ["a: !Sub 'arn'\nb: !Join [x, !Ref y]\nc: !If {d: !!binary YQ==}\n", { a: "arn", b: ["x", "y"], c: { d: "YQ==" } }],
])("YAML is read as people write it: %j", (text, value) => {
  expect(parseDocument(text, "api.yaml")).toEqual(value);
});
