// Calls whose cost must not follow the size of what they leave out.

import pg from "pg";
import { expect, it, onTestFinished, vi } from "vitest";
import { readyPlan, ticket } from "./harness/plans.js";
import { useService } from "./harness/service.js";

const service = useService();
const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));

/** The result of a call, with how many queries it sent and how many bytes of rows came back. */
async function costOf(call) {
  const spy = vi.spyOn(pg.Client.prototype, "query");
  onTestFinished(() => spy.mockRestore());
  const result = await call();
  const answers = await Promise.all(spy.mock.results.map(({ value }) => value));
  spy.mockRestore();
  return { result, queries: answers.length, bytes: JSON.stringify(answers.map((answer) => answer?.rows)).length };
}

it("lists the titles of large tickets without loading the rest", async () => {
  const { agent } = await service.newProject();
  const acceptanceCriteria = times(100, (n) => `${n}`.padEnd(30_000, "."));
  await readyPlan(
    agent,
    times(3, (n) => ticket(`t${n}`, { acceptanceCriteria })),
  );
  const { result, bytes } = await costOf(() => agent.call("list", { type: "tickets", fields: ["title"] }));
  expect(result.items.map(({ title }) => title)).toEqual(["Ticket t0", "Ticket t1", "Ticket t2"]);
  expect(bytes).toBeLessThan(30_000);
});

it("briefs the claimant of a ticket with thousands of sessions on the newest", async () => {
  const { agent, id } = await service.newProject();
  const { ids } = await readyPlan(agent, [ticket("a")]);
  await service.database.run(`
    insert into work_sessions (project_id, id, ticket_id, agent, token_id, status, lease_expires_at, base_revision, notes, created_at)
    select '${id}', 'ws_' || n, '${ids.a}', 'agent', 'tok_gone', 'released', now(), 0, array['Attempt ' || n],
      now() - interval '1 day' + n * interval '1 second' from generate_series(1, 3000) n`);
  const { result, bytes } = await costOf(() => agent.call("start_work_session", {}));
  expect(result.previousAttempts.at(-1).notes).toEqual(["Attempt 3000"]);
  expect(result.previousAttempts.length + result.earlierAttempts).toBe(3000);
  expect(bytes).toBeLessThan(30_000);
});

it("reports the blockers of many specifications in a few queries", async () => {
  const { agent } = await service.newProject();
  for (let n = 0; n < 25; n++) await readyPlan(agent, [ticket("a"), ticket("b", { dependsOn: ["a"] })]);
  const { result, queries } = await costOf(() => agent.call("get_report", { type: "blockers" }));
  expect(result.total).toBe(25);
  expect(queries).toBeLessThan(25);
});

it("judges one leaf under many guarded schemas without reading the files for each", async () => {
  const { agent, asAdmin } = await service.newProject();
  const file = (path, schema) => ({ path, content: JSON.stringify(schema) });
  const properties = Object.fromEntries(times(100, (n) => [`p${n}`, { $ref: `leaf${n}.json` }]));
  const roots = times(50, (n) =>
    file(`root${n}.json`, { title: `Root ${n}`, type: "object", properties: { a: { $ref: "shared.json" } } }),
  );
  const leaves = times(100, (n) => file(`leaf${n}.json`, { type: "string", title: `Leaf ${n}` }));
  await asAdmin("POST", "/api/v1/workspace/revisions", {
    files: [...roots, ...leaves, file("shared.json", { properties })],
  });
  await readyPlan(agent, [ticket("a", { contracts: roots.map(({ path }) => ({ path, role: "uses" })) })]);
  const edit = { operation: "put", ...file("leaf0.json", { type: "integer" }) };
  const { result, queries } = await costOf(() => agent.refusal("workspace", edit));
  expect(result.code).toBe("breaking_change");
  expect(queries).toBeLessThan(2 * roots.length);
});
