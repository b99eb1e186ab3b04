// Random sequences of tool calls. After each, what the tools show must agree with the definitions.
import { sql } from "drizzle-orm";
import fc from "fast-check";
import { expect, it } from "vitest";
import { EVIDENCE, ticket, touching } from "./harness/plans.js";
import { useService } from "./harness/service.js";

const service = useService();
const RUNNING = ["ready", "in_progress"];

/** Each move makes a call from the current state and two random numbers. Weights keep a run moving through all states. */
const pick = (items, n) => items[n % items.length];
const any = ({ tickets }, n) => pick(tickets, n)?.id ?? "#999";
const preferring = (state, status, n) =>
  pick(
    state.tickets.filter((each) => each.status === status),
    n,
  )?.id ?? any(state, n);
const plan = ({ id }, operation) => ["action_planning_session", { specificationId: id, operation }];
const review = ({ id }, action, more = {}) => ["review_specification", { specificationId: id, action, ...more }];
const held = (state, n) => {
  const session = pick(n % 4 === 0 ? state.sessions : state.sessions.filter(({ status }) => status === "active"), n);
  return { ticketId: session?.ticketId ?? any(state, n), sessionId: n % 3 === 0 ? undefined : session?.id };
};

const MOVES = {
  create: [
    2,
    (s, a, b) =>
      plan(s, {
        type: "create_ticket",
        epicId: pick(s.epics, a)?.id,
        ...ticket(`t${a}`, touching(`${b % 3}.ts`)),

        dependsOn: b % 2 ? [any(s, b)] : [],
      }),
  ],
  remove: [1, (s, a) => plan(s, { type: "delete_ticket", ticketId: any(s, a) })],
  move: [
    1,
    (s, a, b) => plan(s, { type: "ticket_general_actions", ticketId: any(s, a), epicId: pick(s.epics, b)?.id }),
  ],
  depend: [
    3,
    (s, a, b) =>
      plan(s, { type: "create_dependencies", dependencies: [{ ticketId: any(s, a), dependsOn: [any(s, b)] }] }),
  ],
  undepend: [
    1,
    (s, a) =>
      plan(s, {
        type: "delete_dependencies",
        dependencies: [{ ticketId: any(s, a), dependsOn: pick(s.tickets, a)?.dependsOn }],
      }),
  ],
  elect: [1, (s, a, b) => plan(s, { type: "elect_file_creator", ticketId: any(s, a), path: `${b % 3}.ts` })],
  gate: [3, ({ id }) => ["complete_planning_session", { specificationId: id }]],
  reopen: [1, ({ id }) => ["reopen_specification", { specificationId: id }]],
  claim: [3, (s, a) => ["start_work_session", { ticketId: a % 4 ? preferring(s, "ready", a) : any(s, a) }]],
  claimNext: [4, () => ["start_work_session", {}]],
  complete: [
    8,
    (s, a, b) => ["complete_work_session", { ...held(s, a), ...(b % 8 ? EVIDENCE : { summary: "No evidence" }) }],
  ],
  release: [1, (s, a) => ["action_work_session", { ...held(s, a), release: true }]],
  block: [1, (s, a) => ["action_work_session", { ...held(s, a), blockReason: "Stuck" }]],
  unblock: [
    2,
    (s, a) => [
      "action_work_session",
      { ticketId: s.tickets.find((each) => each.blockReason)?.id ?? any(s, a), clearBlock: true },
    ],
  ],
  review: [
    3,
    (s, a, b) =>
      b % 4
        ? review(s, pick(["start", "approve", "complete"], a))
        : review(s, "request_changes", { ticketIds: [any(s, a)], notes: "Again" }),
  ],
  archive: [1, (s, a) => review(s, a % 4 ? "show" : "archive")],
  lapse: [1],
};

async function observe(client, id) {
  const all = async (type) => (await client.call("list", { type, specificationId: id, limit: 200 })).items;
  const [specification, epics, tickets, sessions, next, { total: events }] = await Promise.all([
    client.call("get", { type: "specification", id }),
    ...["epics", "tickets", "work_sessions"].map(all),
    client.call("get_next_actionable_tickets", { limit: 200, fields: ["id"] }),
    client.call("get_report", { type: "activity", limit: 1 }),
  ]);
  return { ...specification, epics, tickets, sessions, next, events };
}

function expectSound({ status, progress, epics, tickets, sessions, next }, done) {
  for (const each of tickets) {
    const live = sessions.filter((session) => session.ticketId === each.id && session.status === "active");
    expect(live.length).toBeLessThanOrEqual(1);
    const isReady = RUNNING.includes(status) && each.dependsOn.every((id) => done.has(id)) && !each.blockReason;
    expect(each.status).toBe(done.has(each.id) ? "done" : live.length > 0 ? "active" : isReady ? "ready" : "pending");
  }
  const ids = (items) => items.map(({ id }) => id).sort();
  expect(ids(next)).toEqual(ids(tickets.filter((each) => each.status === "ready")));
  for (const epic of epics) {
    const inside = tickets.filter(({ epicId }) => epicId === epic.id);
    expect([epic.ticketCount, epic.completedTicketCount]).toEqual([
      inside.length,
      inside.filter(({ id }) => done.has(id)).length,
    ]);
  }
  const placed = new Set();
  for (const _ of tickets)
    for (const each of tickets) if (each.dependsOn.every((id) => placed.has(id))) placed.add(each.id);
  expect(placed.size, "no cycle").toBe(tickets.length);

  const allDone = tickets.length > 0 && done.size === tickets.length;
  expect(progress === 100).toBe(allDone);
  if (RUNNING.includes(status) && tickets.length > 0) {
    expect(
      tickets.some((each) => ["ready", "active"].includes(each.status) || each.blockReason),
      "a way on",
    ).toBe(true);
  } else if (!["planning", "archived", "ready"].includes(status)) expect(allDone).toBe(true);
}

/** From wherever a run ends, the documented calls must lead to `completed`. */
async function driveToTheEnd(admin, state) {
  const specificationId = state.id;
  if (state.status !== "planning") await admin.call("reopen_specification", { specificationId });
  await admin.call(...plan(state, { type: "import_plan", epics: [{ title: "Last", tickets: [ticket("last")] }] }));
  await admin.call("complete_planning_session", { specificationId });
  for (const { id: ticketId, blockReason, claim } of state.tickets) {
    if (blockReason || claim)
      await admin.call("action_work_session", { ticketId, clearBlock: !!blockReason, release: !!claim });
  }
  for (
    let claim = await admin.call("start_work_session");
    claim.ticket;
    claim = await admin.call("start_work_session")
  ) {
    await admin.call("complete_work_session", { ticketId: claim.ticket.id, sessionId: claim.sessionId, ...EVIDENCE });
  }
  for (const action of ["start", "approve", "complete"]) await admin.call(...review(state, action));
}

it("keeps its invariants through any sequence of calls", async () => {
  const move = fc.record({
    name: fc.constantFrom(...Object.entries(MOVES).flatMap(([name, [weight]]) => Array(weight).fill(name))),
    a: fc.nat(999),
    b: fc.nat(999),
  });
  const [succeeded, refusals, statuses] = [new Set(), new Set(), new Set()];

  const property = fc.asyncProperty(fc.array(move, { minLength: 70, maxLength: 70 }), async (moves) => {
    // The planning gate has its own tests; here it would only keep most runs in planning.
    const { agent, admin, id: projectId } = await service.newProject({ planningGate: false });
    const { id } = await agent.call("create_specification", { title: "Random" });
    await agent.call("start_planning_session", { specificationId: id });
    const epics = [
      { title: "One", tickets: [ticket("a"), ticket("b", { dependsOn: ["a"] })] },
      { title: "Two", tickets: [ticket("c")] },
    ];
    await agent.call(...plan({ id }, { type: "import_plan", epics }));
    const done = new Set();
    let state = await observe(agent, id);
    for (const { name, a, b } of moves) {
      let error;
      if (name === "lapse") {
        const lapse = sql`update work_sessions set lease_expires_at = now() - interval '1 second' where status = 'active'`;
        await service.database.write(projectId, ({ db }) => db.execute(lapse).execute());
      } else {
        const [tool, args] = MOVES[name][1](state, a, b);
        ({ error } = await (tool === "review_specification" ? admin : agent).attempt(tool, args));
        if (!error && name === "complete") done.add(args.ticketId);
        if (!error && args.action === "request_changes") done.delete(args.ticketIds[0]);
      }
      const after = await observe(agent, id);
      if (error) expect(after, `${error.code} changed something`).toEqual(state);
      (error ? refusals : succeeded).add(error?.code ?? name);
      state = after;
      statuses.add(state.status);
      expectSound(state, done);
    }
    await driveToTheEnd(admin, state);
  });
  await fc.assert(property, { seed: 4747, numRuns: 5, unbiased: true, endOnFailure: true });

  expect(refusals).not.toContain("internal");
  expect([...refusals]).toEqual(expect.arrayContaining(["cycle", "gate_failed", "invalid_state"]));
  expect([...succeeded]).toEqual(
    expect.arrayContaining(["create", "depend", "claim", "complete", "block", "release", "review", "reopen"]),
  );
  expect([...statuses]).toEqual(expect.arrayContaining(["planning", "ready", "in_progress", "ready_for_review"]));
});
