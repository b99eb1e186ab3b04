import { expect, it } from "vitest";
import { EVIDENCE, ticket, touching } from "./harness/plans.js";
import { useService } from "./harness/service.js";
import { onPostgres } from "./harness/storage.js";

const service = useService();
const SIZE = 10_000;

/** For each shape: what ticket `n` depends on, and how long its longest chain is. */
const SHAPES = {
  "one chain": { upstream: (n) => [n - 1], longest: SIZE },
  "a ladder of diamonds": { upstream: (n) => [[n - 1, n - 2], [n - 1], [n - 2]][n % 3], longest: 6667 },
};

// Loading a shape is slow, so each database takes one.
const shape = onPostgres() ? "a ladder of diamonds" : "one chain";

it(`works with 10,000 tickets as ${shape}`, { timeout: 300_000 }, async () => {
  const { upstream, longest } = SHAPES[shape];
  const { agent } = await service.newProject();
  async function call(name, args) {
    const result = await agent.raw(name, args);
    expect([result.isError && result.content[0].text, Buffer.byteLength(JSON.stringify(result)) <= 48_000]).toEqual([
      undefined,
      true,
    ]);
    return JSON.parse(result.content[0].text);
  }
  const { id: specificationId } = await call("create_specification", { title: "Large", description: "Large" });
  const operation = (fields) => ({ specificationId, operation: fields });
  await call("start_planning_session", { specificationId });
  let epicIds;
  for (let first = 0; first < SIZE; first += 1000) {
    const tickets = Array.from({ length: 1000 }, (_, offset) => {
      const n = first + offset;
      const dependsOn = upstream(n).flatMap((m) => (m < 0 ? [] : m < first ? `#${m + 1}` : `t${m}`));
      return ticket(`t${n}`, { dependsOn, ...touching("shared.ts", n === 0 ? "create" : "modify") });
    });
    ({ epicIds } = await call(
      "action_planning_session",
      operation({ type: "import_plan", epics: [{ title: `From ${first}`, description: "…", tickets }] }),
    ));
  }
  const refuse = (fields) => agent.refusal("action_planning_session", operation(fields));
  expect((await refuse({ type: "create_ticket", epicId: epicIds[0], title: "One too many" })).code).toBe(
    "limit_exceeded",
  );
  expect(
    (await refuse({ type: "create_dependencies", dependencies: [{ ticketId: "#1", dependsOn: [`#${SIZE}`] }] })).code,
  ).toBe("cycle");
  expect((await call("complete_planning_session", { specificationId })).passed).toBe(true);

  expect(await call("get_critical_path", { specificationId, limit: 200 })).toMatchObject({
    length: longest,
    totalMinutes: 90 * longest,
    nextOffset: 200,
  });
  for (const format of ["json", "text", "mermaid"]) {
    expect(await call("get_dependency_tree", { specificationId, format, ticketId: "#4000", limit: 200 })).toMatchObject(
      { total: SIZE, nextOffset: expect.any(Number) },
    );
  }
  expect((await call("get_report", { type: "blockers" })).items).toMatchObject([
    { ticketNumber: 1, waiting: SIZE - 1 },
  ]);
  expect((await call("get_blocked_tickets", { specificationId, offset: SIZE - 2 }))[0].ticket.ticketNumber).toBe(SIZE);
  const { ticket: claimed } = await call("start_work_session", { orderBy: "critical_path" });
  expect((await call("complete_work_session", { ticketId: claimed.id, ...EVIDENCE })).unblocked[0].ticketNumber).toBe(
    2,
  );
});
