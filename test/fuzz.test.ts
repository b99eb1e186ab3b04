import fc from "fast-check";
import { expect, it } from "vitest";
import { TOOLS } from "../src/tools/registry.js";
import { petsApi } from "./harness/documents.js";
import { draftPlan, readyPlan, ticket } from "./harness/plans.js";
import { useService } from "./harness/service.js";

const service = useService();
const SEED = 4747;

const AWKWARD = [
  "",
  " ",
  "\0",
  "\ud800",
  "🎉",
  "'--",
  "%",
  "\\",
  "#0",
  "#99999999999",
  "__proto__",
  "constructor",
  "../x",
  "a/",
  ".",
  "{",
  "[]",
  "null",
  "0000-01-01",
  "/a~",
  "**{,}[",
  "語".repeat(500),
];
const text = fc.oneof(fc.constantFrom(...AWKWARD), fc.string({ unit: "binary", maxLength: 12 }), fc.lorem());
const number = fc.oneof(fc.nat(3), fc.constantFrom(-1, 0.5, 200, 1e9, 2 ** 31, 2 ** 53, 1e300));
const junk = fc.oneof(text, number, fc.jsonValue({ maxDepth: 2 }));

/** Mostly what the schema asks for, with real ids, so that calls get past the intake and into the queries. */
function valuesFor(schema, name, known) {
  const mostly = (fitting, weight = 20) => fc.oneof({ weight, arbitrary: fitting }, { weight: 1, arbitrary: junk });
  if (schema.const !== undefined) return fc.constant(schema.const);
  if (schema.anyOf) return fc.oneof(...schema.anyOf.map((form) => valuesFor(form, name, known)));
  if (schema.enum) return mostly(fc.constantFrom(...schema.enum));
  if (schema.items) return mostly(fc.array(valuesFor(schema.items, name, known), { minLength: 1, maxLength: 2 }));
  if (schema.properties) {
    const fields = Object.entries(schema.properties).map(([key, inner]) => {
      const values = valuesFor(inner, key, known);
      return [
        key,
        schema.required?.includes(key) ? values : fc.oneof(fc.constant(undefined), fc.constant(undefined), values),
      ];
    });
    return fc.record(Object.fromEntries(fields));
  }
  const real = Object.entries(known).find(([pattern]) => new RegExp(pattern).test(name))?.[1];
  if (real) return mostly(fc.constantFrom(...real), 6);
  return mostly({ string: text, integer: number, boolean: fc.boolean() }[schema.type] ?? junk);
}

it("answers any arguments of any tool with a result or an error that teaches", async () => {
  const { admin } = await service.newProject({ completionGate: false });
  await admin.call("workspace", { operation: "put", path: "api.json", content: petsApi() });
  const running = await readyPlan(
    admin,
    ["a", "b", "c"].map((key) => ticket(key, { contracts: [{ path: "api.json", role: "uses" }] })),
  );
  const { sessionId } = await admin.call("start_work_session");
  const codes = [];
  for (const tool of TOOLS) {
    const draft = await draftPlan(
      admin,
      ["a", "b", "c", "d", "e", "f"].map((key) => ticket(key)),
    );
    const blueprint = await draft.operate("create_blueprint", { title: "B", content: "B" });
    const plan = tool.name.includes("planning") || tool.name.includes("specification") ? draft : running;
    const known = {
      "^(specificationId|scopeId)$": [plan.specificationId],
      "^epicId$": [plan.epicId],
      "[tT]icketIds?$|^(dependsOn|entityId)$": Object.values(plan.ids),
      "^blueprintIds?$": [blueprint.id],
      "^sessionId$": [sessionId],
      "^id$": ["ac-0", plan.ids.a, plan.specificationId],
      "[pP]ath$": ["api.json", "new.yaml"],
      "^(content|before|after)$": [
        petsApi(),
        '{"enum": ["\\u0000", "\\ud800"]}',
        '{"$ref": "\\u0000.json"}',
        "type: string",
      ],
      "^(since|until)$": ["2026-01-01", "0000-01-01", "9999-12-31T23:59:59-23:00"],
      "^url$": ["https://example.com/a/b/pull/99999999999999"],
    };
    for (const action of tool.actions.values()) {
      const numRuns = tool.actions.size > 10 ? 15 : 30;
      for (const args of fc.sample(valuesFor(action.schema, tool.name, known), { seed: SEED, numRuns })) {
        const { isError, content } = await admin.raw(tool.name, args);
        codes.push(isError ? JSON.parse(content[1].text).code : "ok");
        expect(codes.at(-1), `${tool.name} ${JSON.stringify(args)}`).not.toBe("internal");
      }
    }
  }
  expect(codes.filter((code) => code === "ok").length).toBeGreaterThan(codes.length / 4);
});

it("answers any damaged document with a result or an error that names it", async () => {
  const { tokens } = await service.newProject();
  const yaml =
    "openapi: 3.0.0\npaths:\n  /a: &a\n    get: {responses: {200: {$ref: '#/x'}}}\n  /b:\n    <<: *a\nx: |\n  text\n";
  const damage = fc.array(
    fc.tuple(
      fc.nat(),
      fc.nat(8),
      fc.constantFrom("", "\0", "\n", "\t", "*a", "&a ", "!!set ", "? ", "[", '"', "{}", "null", "---\n", "\xff"),
    ),
    { minLength: 1, maxLength: 3 },
  );
  const statuses = new Set();
  for (const [whole, edits] of fc.sample(fc.tuple(fc.constantFrom(petsApi(), yaml), damage), {
    seed: SEED,
    numRuns: 150,
  })) {
    const damaged = edits.reduce(
      (text, [at, length, put]) => text.slice(0, at % text.length) + put + text.slice((at % text.length) + length),
      whole,
    );
    for (const { status } of [
      await service.http(tokens.write, "PUT", "/api/v1/workspace/files/x.yaml", Buffer.from(damaged, "latin1")),
      await service.http(tokens.write, "POST", "/api/v1/tools/specdiff_compare", { before: whole, after: damaged }),
    ]) {
      statuses.add(status);
      expect(status, JSON.stringify(damaged)).toBeLessThan(500);
    }
  }
  expect([...statuses]).toEqual(expect.arrayContaining([200, 422]));
});
