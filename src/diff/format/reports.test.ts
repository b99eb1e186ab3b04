import { SaxesParser } from "saxes";
import { describe, expect, test } from "vitest";
import { api, integer, json, object, ref, returning, string } from "../../../test/diff/documents.js";
import { compare, formatResult, parseDocument } from "../index.js";

const roots = { before: "old.json", after: "api/new one.json" };
const range = (length, make) => Array.from({ length }, (_, index) => make(index));
const properties = (length, schema) => Object.fromEntries(range(length, (index) => [`p${index}`, schema]));
const pet = (Pet, more) => returning(ref("Pet"), { Pet, ...more });

function resultOf(before, after, options = {}) {
  const [old, current] = [before, after].map((document) => parseDocument(JSON.stringify(document, null, 2)));
  return compare(old, current, { lines: true, ...options });
}

const entriesOf = (result) =>
  formatResult(result)
    .match(/^ {2}[a-z].*/gm)
    .map((line) => line.trim());

test.each([
  [
    { enum: ["a"] },
    { enum: ["a", "b", "c"] },
    'enum-value-added (response): "Pet" may now be one of 2 new values: "b" and "c".',
  ],
  [
    object(properties(8, string)),
    object(properties(8, { ...string, nullable: true })),
    'nullable-added (response): 8 properties of "Pet" may now be null: "p0", "p1", "p2", "p3", "p4" and 3 more.',
  ],
  [
    object(properties(2, string)),
    object({}),
    'property-removed (response): 2 properties were removed from "Pet": "p0" and "p1".',
  ],
  [
    object(properties(2, string), { required: ["p0", "p1"] }),
    object(properties(2, string)),
    'became-optional (response): 2 properties of "Pet" are now optional: "p0" and "p1".',
  ],
  [
    object(properties(2, string)),
    object(properties(2, integer)),
    'type-changed (response): The type of 2 properties of "Pet" changed from string to integer: "p0" and "p1".',
  ],
  [
    object(properties(2, { ...string, maxLength: 9 })),
    object(properties(2, string)),
    'constraint-relaxed (response): 2 properties of "Pet" no longer have a limit of at most 9 characters: "p0" and "p1".',
  ],
])("one cause is one entry, while JSON keeps each change: %#", (before, after, entry) => {
  const result = resultOf(pet(before), pet(after));
  expect(entriesOf(result)).toEqual([entry]);
  expect(result.changes.length).toBeGreaterThan(1);
  for (const { fingerprint } of result.changes) expect(formatResult(result)).toContain(fingerprint);
});

const many = (length) =>
  api({}, { paths: Object.fromEntries(range(length, (index) => [`/pets/${index}`, { get: {} }])) });

test("a long report opens with what breaks, for whom and where", () => {
  expect(
    formatResult(resultOf(many(12), many(0)))
      .split("\n")
      .slice(2, 4),
  ).toEqual(["Overview", "  12 breaking endpoint-removed, affecting GET /pets/0, GET /pets/1 and 10 more"]);
  const [before, after] = [string, integer].map((type, index) => ({
    ...pet(object(Object.fromEntries(range(7, (at) => [`p${at}`, ref(`P${at}`)]))), {
      ...Object.fromEntries(range(7, (at) => [`P${at}`, type])),
    }),
    servers: [{ url: `/v${index}` }],
  }));
  expect(entriesOf(resultOf(before, after))).toHaveLength(8);
  expect(formatResult(resultOf(before, after)).split("\n").slice(3, 5)).toEqual([
    "  1 breaking server-removed at the servers, affecting POST /pets",
    "  7 breaking type-changed at P0, P1 and 5 more, affecting responses of POST /pets",
  ]);
});

test("what Swagger 2 says once for all responses is one entry, at one place", () => {
  const responses = { 200: { schema: string }, 404: { schema: string } };
  const version = (produces) => ({ swagger: "2.0", paths: api({ produces, responses }).paths });
  const report = formatResult(resultOf(version(["text/csv", "text/plain"]), version(["text/csv"])));
  expect(report).toContain('The media type "text/plain" was removed from the 200 and 404 responses.');
  expect(report).not.toContain("more place");
});

test("a report names the edited schemas that no operation reaches, and what it hides", () => {
  const version = (type) => ({
    ...pet(
      { description: type, discriminator: { propertyName: "kind" } },
      { Spare: { type }, Kept: string, Cat: { allOf: [ref("Pet")], title: type }, Hook: { title: type } },
    ),
    "x-webhooks": { born: { post: { requestBody: json(ref("Hook")) } } },
  });
  const result = resultOf(version("string"), version("integer"));
  expect(result.unreachedSchemas).toEqual(["Spare"]);
  expect(formatResult(result, "text", { minSeverity: "warning" }).split("\n").slice(2, -1)).toEqual([
    "Not shown: 3 changes below warning.",
    'Changed, but not compared, since no operation reaches them: "Spare".',
  ]);
});

test("Markdown fits a pull request's comment, and says what it left out", () => {
  const report = formatResult(resultOf(many(2000), many(0)), "markdown");
  expect(Buffer.byteLength(report)).toBeLessThanOrEqual(65_536);
  const left = Number(/(\d+) more changes did not fit/.exec(report)?.[1]);
  expect(left + report.match(/^- `endpoint-removed`/gm).length).toBe(2000);
});

test("GitHub gets ten annotations of a severity, each on a line that is left, and the last counts the rest", () => {
  const lines = formatResult(resultOf(many(25), many(0)), "github", { roots }).split("\n");
  const annotations = lines.filter((line) => line.startsWith("::"));
  expect(annotations).toHaveLength(10);
  expect(annotations[0]).toMatch(/^::error file=api\/new one.json,line=7,col=3,title=endpoint-removed::GET/);
  expect(annotations[9]).toContain("And 15 more");
  expect(lines.filter((line) => line.startsWith("Also breaking"))).toHaveLength(15);
});

describe("for machines", () => {
  const odd = '<a href="x">&\u0000\ud800\uffff](1)';
  const versions = [pet(object({ id: string, [odd]: string })), pet(object({ id: integer, age: integer }))];
  const result = resultOf(...versions);
  const [{ line, column, fingerprint, message }, { nearest }] = result.changes;
  const report = (format, options = {}, own = result) => formatResult(own, format, { roots, ...options });

  test("SARIF has a rule, a place and a fingerprint for each result, and marks what is excused", () => {
    const { version, runs } = JSON.parse(report("sarif"));
    expect([version, runs[0].results.map(({ level }) => level)]).toEqual(["2.1.0", ["error", "warning", "note"]]);
    expect(runs[0].tool.driver.rules.map(({ id }) => id).sort()).toEqual(result.changes.map(({ code }) => code).sort());
    expect(runs[0].results[0]).toMatchObject({
      ruleId: "type-changed",
      locations: [
        {
          physicalLocation: {
            artifactLocation: { uri: "api/new%20one.json" },
            region: { startLine: line, startColumn: column },
          },
        },
      ],
      partialFingerprints: { "specdiff/v1": fingerprint },
    });
    const excused = resultOf(...versions, { policy: { accept: [{ fingerprint, reason: "Unused" }] } });
    expect(
      JSON.parse(report("sarif", {}, excused)).runs[0].results.flatMap(({ suppressions = [] }) => suppressions),
    ).toEqual([{ kind: "external", justification: "accept: Unused" }]);
  });

  test("GitLab's report has each field that it reads", () => {
    const entries = JSON.parse(report("gitlab"));
    expect(entries[0]).toEqual({
      description: message,
      check_name: "type-changed",
      fingerprint,
      severity: "critical",
      location: { path: roots.after, lines: { begin: line } },
    });
    expect(entries[1].location.lines.begin).toBe(nearest.line);
  });

  test("JUnit is well-formed whatever the document holds, and fails what reaches failOn", () => {
    function elementsOf(xml) {
      const parser = new SaxesParser();
      const elements = [];
      parser.on("opentag", ({ name, attributes }) =>
        elements.push([name, attributes.failures].filter(Boolean).join(" ")),
      );
      parser.write(xml).close();
      return elements.join();
    }
    expect(elementsOf(report("junit", { failOn: "warning" }))).toBe(
      "testsuites 2,testsuite 2,testcase,failure,testcase,failure,testcase,system-out",
    );
    expect(elementsOf(report("junit", {}, resultOf(string, string)))).toBe("testsuites 0,testsuite 0,testcase");
  });
});

test("the changelog goes by operation, without reworded text and excluded paths", () => {
  const version = (name, more) => {
    const get = { responses: { 200: json(ref("Pet")) }, summary: name.type };
    return api({}, { paths: { "/pets": { get }, ...more }, components: { schemas: { Pet: object({ name }) } } });
  };
  const result = resultOf(
    version(string, { "/internal": { get: {} } }),
    version(integer, { "/cats": { post: {} }, "/internal/new": { get: {} } }),
    {
      policy: { exclude: ["/internal/**"] },
    },
  );
  expect(formatResult(result, "changelog", { exclude: ["/internal/**"] })).toBe(`## API changelog

### \`POST /cats\`

- POST /cats was added.

### \`GET /pets\`

- **Breaking:** The type of "Pet.name" changed from string to integer. (response)
`);
});
