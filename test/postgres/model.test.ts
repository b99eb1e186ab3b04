// Random sequences of tool calls over several specifications. After each, what the tools show and every fact that the
// database copies must agree with the definitions.
import { sql } from "drizzle-orm";
import fc from "fast-check";
import { expect, it } from "vitest";
import { draftPlan, EVIDENCE, ticket } from "../harness/plans.js";
import { useService } from "../harness/service.js";
import { expectSound } from "../model/definitions.js";
import { MOVES, plan, review } from "../model/moves.js";

const service = useService();

const COPIES = sql`select id, unfinished_dependencies, plan_is_running, chain_minutes, repository,
  array(select unnest(changed_paths) order by 1) as changed_paths,
  array(select path from ticket_paths where ticket_id = tickets.id and origin = 'planned' order by 1) as indexed_paths,
  array(select distinct specification_id from dependencies where ticket_id = tickets.id) as edge_homes,
  (select count(*) from events) as events
  from tickets order by ticket_number`;

async function observe(client, projectId) {
  const all = async (type) => (await client.call("list", { type, limit: 200 })).items;
  const [specifications, epics, tickets, sessions, next, { rows: copies }] = await Promise.all([
    ...["specifications", "epics", "tickets", "work_sessions"].map(all),
    client.call("get_next_actionable_tickets", { limit: 200, fields: ["id"] }),
    service.database.read(projectId, ({ db }) => db.execute(COPIES).execute()),
  ]);
  return { specifications, epics, tickets, sessions, next, copies };
}

/** The stage that a successful call gives its ticket, from the stage that it had. */
const NEXT_STAGE = {
  complete: (stage) => stage ?? "done",
  // A check that has failed on this commit already sends it straight back.
  submit: (stage, _, result) => stage ?? (result.message.includes("already failed") ? undefined : "merging"),
  merged: () => "done",
  check: (stage, { passed }) => (stage === "merging" && !passed ? undefined : stage),
  cancel: () => "cancelled",
  split: () => "cancelled",
  redo: () => undefined,
  review: () => undefined,
};

/** From wherever a run ends, the documented calls must lead to `completed`. */
async function driveToTheEnd(admin, { specifications, tickets }) {
  const features = specifications.filter(({ kind }) => kind === "feature");
  for (const { id: specificationId, status } of features) {
    if (status === "archived") await admin.call("reopen_specification", { specificationId });
    await admin.call(
      ...plan(specificationId, { type: "import_plan", epics: [{ title: "Last", tickets: [ticket("last")] }] }),
    );
    if (["archived", "planning"].includes(status)) await admin.call("complete_planning_session", { specificationId });
  }
  for (const { id: ticketId, status, blockReason, claim, notBefore } of tickets) {
    if (blockReason || claim)
      await admin.call("action_work_session", { ticketId, clearBlock: !!blockReason, release: !!claim });
    if (status === "merging") await admin.call("ticket", { operation: "merged", ticketId, commit: "last" });
    else if (notBefore && !["done", "cancelled"].includes(status))
      await admin.call("ticket", { operation: "edit", ticketId, clear: ["notBefore"] });
  }
  for (
    let claim = await admin.call("start_work_session");
    claim.ticket;
    claim = await admin.call("start_work_session")
  ) {
    const acceptanceCriteria = claim.ticket.acceptanceCriteria.map(({ id }) => ({ id, validated: true }));
    await admin.call("complete_work_session", {
      ticketId: claim.ticket.id,
      sessionId: claim.sessionId,
      ...EVIDENCE,
      acceptanceCriteria,
      noChange: true,
    });
  }
  for (const { id } of features)
    for (const action of ["start", "approve", "complete"]) await admin.call(...review(id, action));
  expect((await admin.call("get_report", { type: "attention" })).items).toEqual([]);
}

it("keeps its invariants through any sequence of calls", { timeout: 300_000 }, async () => {
  const move = fc.record({
    name: fc.constantFrom(...Object.entries(MOVES).flatMap(([name, [weight]]) => Array(weight).fill(name))),
    a: fc.nat(999),
    b: fc.nat(999),
  });
  const succeeded = new Set();
  const refusals = new Set();
  const statuses = new Set();

  const property = fc.asyncProperty(fc.array(move, { minLength: 100, maxLength: 100 }), async (moves) => {
    // The planning gate has its own tests; here it would only keep most runs in planning.
    const { agent, admin, id: projectId } = await service.newProject({ planningGate: false, maxAttempts: 2 });
    const first = await draftPlan(agent, [ticket("a"), ticket("b", { dependsOn: ["a"] })]);
    await draftPlan(agent, [ticket("c"), ticket("d", { dependsOn: [first.ids.b] })]);
    await agent.call("complete_planning_session", { specificationId: first.specificationId });
    const stages = new Map();
    let state = await observe(agent, projectId);
    for (const { name, a, b } of moves) {
      let error;
      if (name === "lapse") {
        const lapse = sql`update work_sessions set lease_expires_at = now() - interval '1 second' where status = 'active'`;
        await service.database.write(projectId, ({ db }) => db.execute(lapse).execute());
        // It records the lapses now, so that the timer changes nothing under a later move.
        await agent.call("get_report", { type: "attention" });
      } else {
        const [tool, args] = MOVES[name][1](state, a, b);
        const attempt = await (["review", "archive", "merged", "check"].includes(name) || b % 7 === 0
          ? admin
          : agent
        ).attempt(tool, args);
        const ticketId = args.ticketId ?? args.ticketIds?.[0];
        error = attempt.error;
        if (!error && ticketId && name in NEXT_STAGE)
          stages.set(ticketId, NEXT_STAGE[name](stages.get(ticketId), args, attempt.result));
      }
      const after = await observe(agent, projectId);
      if (error) expect(after, `${error.code} changed something`).toEqual(state);
      (error ? refusals : succeeded).add(error?.code ?? name);
      state = after;
      for (const { status } of [...state.specifications, ...state.tickets]) statuses.add(status);
      expectSound(state, stages);
    }
    await driveToTheEnd(admin, state);
  });
  await fc.assert(property, { seed: 4747, numRuns: 10, unbiased: true, endOnFailure: true });

  expect(refusals).not.toContain("internal");
  expect([...refusals]).toEqual(expect.arrayContaining(["cycle", "gate_failed", "invalid_state"]));
  expect(Object.keys(MOVES).filter((name) => !succeeded.has(name))).toEqual([]);
  expect([...statuses]).toEqual(
    expect.arrayContaining(["planning", "ready", "in_progress", "ready_for_review", "merging", "cancelled"]),
  );
});
