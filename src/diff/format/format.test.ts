import { expect, test } from "vitest";
import { integer, object, returning, string } from "../../../test/diff/documents.js";
import { compare, formatResult, passes } from "../index.js";

const result = compare(returning(object({ id: string })), returning(object({ id: integer, age: integer })), {
  examples: true,
});
const place = "/paths/~1pets/post/responses/200/content/application~1json/schema/properties";

test("text groups the changes by severity and shows their examples", () => {
  expect(formatResult(result, "text")).toBe(`2 changes: 1 breaking, 0 warnings, 1 info. Recommended version bump: major.

Breaking changes
  type-changed (response): The type of "id" in the 200 response changed from string to integer.
    At ${place}/id/type
    In POST /pets
    Refused before, possible now: {"id":1}
    Fingerprint ${result.changes[0].fingerprint}

Information
  property-added (response): The property "age" was added to the 200 response.
    At ${place}/age
    In POST /pets
`);
});

test.each(["text", "markdown", "github"])(
  "%s says when it has a page of a result, and when there is nothing",
  (format) => {
    const change = {
      code: "new-rule",
      severity: "warning",
      message: "Hm.",
      path: "",
      operations: ["GET /a"],
      operationCount: 9,
      extra: 1,
    };
    const report = formatResult(
      { summary: { breaking: 0, warning: 7, info: 0, total: 7 }, changes: [change], nextOffset: 1 },
      format,
    );
    expect(report).toContain("cut: it shows 1 of 7 changes. Compare again with offset 1");
    expect(report).toContain("and 8 more");
    expect(report).not.toContain("undefined");
    expect(formatResult(compare(string, string), format)).toContain("No changes.");
  },
);

test("a document's text stays text in every format", () => {
  const text = "<img src=x> [a](https://example.com) `b` @team\n::error::100%\u001b[2J";
  const example = { value: text, schemaPath: "", validIn: "before" };
  const change = {
    code: "type-changed",
    severity: "breaking",
    message: text,
    path: text,
    file: "a,b:c",
    operations: [text],
    direction: text,
    excusedBy: text,
    example,
  };
  const report = (format) =>
    formatResult({ summary: { breaking: 1, warning: 0, info: 0, total: 1 }, changes: [change] }, format);
  expect(report("text")).not.toMatch(/^::error/m);
  expect(report("text")).not.toContain("\u001b");
  expect(report("markdown")).not.toContain("<img");
  expect(report("markdown")).toContain("&lt;img src=x&gt; \\[a\\](https\\://example.com) \\`b\\` @&#8203;team");
  expect(report("markdown")).toMatch(/: `` ".*" ``$/m);
  expect(report("github").match(/^::.*?::/gm)).toEqual(["::error file=a%2Cb%3Ac,title=type-changed::"]);
  expect(report("github")).toContain("100%25");
});

test.each(["text", "github"])("%s holds no command that a CI log obeys in the middle of a line", (format) => {
  const report = formatResult(compare({ enum: ["##[error]a", "##vso[task.complete]", 1] }, { const: 1 }), format);
  expect(report).not.toMatch(/##(vso)?\[/);
  expect(report).toContain('"\\u0023#[error]a"');
});

test("the threshold, the bump and ignored rules follow from the changes", () => {
  const summary = { breaking: 0, warning: 1, info: 0 };
  expect(["breaking", "warning", "info", "none"].map((failOn) => passes(summary, failOn))).toEqual([
    true,
    false,
    false,
    true,
  ]);
  const bump = (after, ignoreRules) => compare(string, after, { ignoreRules }).recommendedBump;
  expect([bump(integer), bump({}), bump({ ...string, title: "A" }), bump(integer, ["type-changed"])]).toEqual([
    "major",
    "minor",
    "patch",
    "none",
  ]);
});
