import { describe, expect, test } from "vitest";
import { api, integer, json, object, ref, returning, string } from "../../../test/diff/documents.js";
import { compare, readPolicy } from "../index.js";
import { matchesGlob } from "./glob.js";

const today = "2027-01-01";
const under = (policy, before, after) =>
  compare(before, after, { policy, today }).changes.map(({ severity, code, excusedBy }) =>
    [`${severity} ${code}`, excusedBy].filter(Boolean).join(", "),
  );

/** Operations that all return one Pet, each with further fields. */
function serving(operations, name = string) {
  const paths = Object.entries(operations).map(([path, more]) => [
    path,
    { get: { responses: { 200: json(ref("Pet")) }, ...more } },
  ]);
  return api({}, { paths: Object.fromEntries(paths), components: { schemas: { Pet: object({ name }) } } });
}

test("a severity of the team's replaces the engine's, and the summary and bump follow", () => {
  const before = serving({ "/a": {} });
  const after = serving({ "/a": {}, "/b": {} }, integer);
  const policy = { severities: { "type-changed": "info", "endpoint-added": "warning" } };
  expect(under(policy, before, after)).toEqual([
    "warning endpoint-added",
    "info type-changed, severities: type-changed is info",
  ]);
  const plain = compare(before, after);
  const judged = compare(before, after, { policy });
  expect(judged).toMatchObject({ summary: { breaking: 0, warning: 1, info: 1 }, recommendedBump: "minor" });
  expect(judged.changes[1].fingerprint).toBe(plain.changes[0].fingerprint);
});

test("a change is excused only if it is for every operation that it reaches", () => {
  const policy = { exclude: ["/internal/**"], unstable: ["alpha"] };
  const found = (operations) => under(policy, serving(operations), serving(operations, integer));
  const excusable = { "/internal/a/b": {}, "/labs": { "x-stability-level": "alpha" } };
  expect(found(excusable)).toEqual(["info type-changed, exclude: /internal/** and unstable: alpha"]);
  expect(found({ ...excusable, "/pets": {} })).toEqual(["breaking type-changed"]);
  expect(under({ exclude: ["**"] }, string, integer)).toEqual(["breaking type-changed"]);
});

test.each([
  ["/internal/**", "/internal", true],
  ["/internal/**", "/internals/a", false],
  ["/*/admin", "/v1/admin", true],
  ["/*/admin", "/v1/a/admin", false],
  ["**/debug*", "/a/b/debug-log", true],
  ["/pets/{id}", "/pets/{petId}", true],
  ["/a.b", "/axb", false],
  [`${"*a".repeat(300)}b`, "a".repeat(900), false],
])("the pattern %# matches as written", (pattern, path, expected) => {
  expect(matchesGlob(pattern, path)).toBe(expected);
});

test("stability is read from the before document, and lowering it is breaking", () => {
  const at = (level, name) => serving({ "/pets": { "x-stability-level": level } }, name);
  const policy = { unstable: ["draft", "alpha"] };
  expect(under(policy, at(undefined), at("alpha", integer))).toEqual([
    "breaking type-changed",
    "breaking marked-deprecated",
  ]);
  expect(under(policy, at("stable"), at("beta"))).toEqual(["breaking marked-deprecated"]);
  expect(under(policy, at("alpha"), at("stable", integer))).toEqual(["info type-changed, unstable: alpha"]);
  expect(under(policy, at("alpha"), serving({}))).toEqual(["info endpoint-removed, unstable: alpha"]);
  expect(under(undefined, at("stable"), at("alpha"))).toEqual([]);
});

describe.each([
  ["endpoint", (marks) => (marks ? api(marks) : api({}, { paths: {} }))],
  ["parameter", (marks) => api({ parameters: marks ? [{ name: "q", in: "query", ...marks }] : [] })],
  ["property", (marks) => returning(marks ? object({ a: { ...string, ...marks } }, { required: ["a"] }) : object({}))],
])("the sunset of a %s", (kind, marked) => {
  const policy = { sunset: { minimumDays: 90 } };
  const retiring = (date) => marked({ deprecated: true, "x-sunset": date });
  const serious = (before, after, own = policy) => under(own, before, after).filter((line) => !line.startsWith("info"));

  test("lets it go once it is deprecated and the date has passed", () => {
    expect(under(policy, retiring("2026-12-31"), marked())).toEqual([
      `info ${kind}-removed, sunset: 2026-12-31 has passed`,
    ]);
    expect(serious(retiring("2026-12-31T10:00:00Z"), marked())).toEqual([]);
    for (const before of [retiring("2027-01-02"), retiring("soon"), retiring(), marked({ "x-sunset": "2020-01-01" })]) {
      expect(serious(before, marked())).toHaveLength(1);
    }
    expect(serious(retiring("2026-12-31"), marked(), {})).toHaveLength(1);
    expect(compare(retiring("2027-06-01"), marked()).changes[0].message).toContain(
      'deprecated, with the sunset "2027-06-01"',
    );
  });

  test.each([
    [marked({}), "2027-03-31", "gives 89 of the 90 days"],
    [marked({}), "2026-01-01", "has already passed"],
    [marked({ "x-sunset": "2026-01-01" }), "2026-01-01", "has already passed"],
    [retiring("2028-01-01"), "2027-12-01", "is earlier"],
    [marked({}), "2027-02-30", "is no date"],
  ])("must give notice: %#", (before, date, fault) => {
    const [first] = compare(before, retiring(date), { policy, today }).changes;
    expect(first).toMatchObject({ severity: "breaking", message: expect.stringContaining(fault) });
    expect(serious(before, retiring(date), {})).toEqual([]);
  });

  test("may be set far enough ahead, or put off", () => {
    expect(under(policy, marked({}), retiring("2027-04-01"))).toEqual(["info marked-deprecated"]);
    expect(under(policy, retiring("2027-01-10"), retiring("2027-01-20"))).toEqual([]);
  });
});

test("an accepted change is excused until its day, and entries that do nothing are named", () => {
  const [{ fingerprint }] = compare(string, integer).changes;
  const stale = { fingerprint: "0000000000", reason: "Long gone" };
  const result = (until, after = integer) =>
    compare(string, after, { today, policy: { accept: [{ fingerprint, reason: "Unused", until }, stale] } });
  expect(result(today)).toMatchObject({
    changes: [{ severity: "info", excusedBy: "accept: Unused (until 2027-01-01)" }],
    unmatchedAccepts: ["0000000000"],
  });
  expect(result("2026-12-31")).toMatchObject({ summary: { breaking: 1 }, expiredAccepts: [fingerprint] });
  expect(result(undefined, { type: "boolean" })).toMatchObject({
    summary: { breaking: 1 },
    unmatchedAccepts: [fingerprint, "0000000000"],
  });
});

test.each([
  [{ exlude: [] }, "policy.exlude is unknown. The valid keys are severities, exclude, unstable, sunset and accept."],
  [
    { severities: { "type-changed": "error" } },
    'policy.severities.type-changed must be breaking, warning or info, not "error".',
  ],
  [{ severities: { typo: "info" } }, "The valid keys are type-changed, type-narrowed"],
  [{ exclude: "/a" }, "policy.exclude must be a list"],
  [{ sunset: { minimumDays: -1 } }, "policy.sunset.minimumDays must be a whole number of days"],
  [{ accept: [{ fingerprint: "3f9a1c0b7e" }] }, "policy.accept[0] needs a reason"],
  [{ accept: [{ fingerprint: "3f9a1c0b7e", reason: "Why", until: "1.3.2027" }] }, "until must be a date"],
  ["strict", "policy must be a mapping"],
])("the policy %j is refused with its cause", (policy, message) => {
  expect(() => readPolicy(policy)).toThrow(message);
  expect(() => compare(string, string, { policy })).toThrow(message);
});
