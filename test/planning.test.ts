import { describe, expect, it } from "vitest";
import { draftPlan, ticket, touching } from "./harness/plans.js";
import { useService } from "./harness/service.js";

const service = useService();
const checksOf = ({ findings }) => findings.map(({ check }) => check);

describe("the planning session", () => {
  it("moves through the seven phases as the plan fills in, by the operations that it suggests", async () => {
    const { agent } = await service.newProject();
    const { id: specificationId, status } = await agent.call("create_specification", { title: "Login" });
    const operate = (operation) => agent.call("action_planning_session", { specificationId, operation });
    const phase = async () => (await operate({ type: "get_planning_status" })).phase;
    const early = await agent.refusal("action_planning_session", {
      specificationId,
      operation: { type: "create_epic", title: "E" },
    });
    expect([status, early.code, early.message]).toEqual([
      "draft",
      "invalid_state",
      expect.stringMatching(/draft.*start_planning_session/),
    ]);

    const phases = [(await agent.call("start_planning_session", { specificationId })).phase];
    await operate({ type: "update_spec", description: "Sign in" });
    phases.push(await phase());
    const { id: epicId } = await operate({ type: "create_epic", title: "Tokens" });
    phases.push(await phase());
    await operate({ type: "update_epic", epicId, description: "JWTs" });
    phases.push(await phase());
    await operate({ type: "create_ticket", epicId, title: "Sign" });
    phases.push(await phase());
    const failed = await agent.call("complete_planning_session", { specificationId });
    expect(failed).toMatchObject({ passed: false, specification: { status: "planning" } });
    expect(checksOf(failed)).toEqual([
      "missing-description",
      "missing-acceptance-criteria",
      "missing-steps",
      "missing-tests",
    ]);
    for (const operation of (await agent.call("start_planning_session", { specificationId })).next)
      await operate(operation);
    phases.push(await phase());
    const passed = await agent.call("complete_planning_session", { specificationId });
    expect(passed).toMatchObject({ passed: true, score: 100, findings: [], specification: { status: "ready" } });
    expect(failed.score).toBeLessThan(100);
    expect([...phases, await phase()]).toEqual([
      "planning_spec",
      "epic_decomposition",
      "epic_expansion",
      "ticket_decomposition",
      "ticket_expansion",
      "cross_validation",
      "planned",
    ]);
  });

  it("waives a finding on the record, and passes anything with the gate off", async () => {
    const { agent, configure } = await service.newProject();
    const { specificationId, ids, operate } = await draftPlan(agent, [ticket("a", { steps: undefined })]);
    const waiver = { entityId: "#1", check: "missing-steps", reason: "A spike" };
    await operate("justify", waiver);
    expect(await operate("get_planning_status")).toMatchObject({
      findings: [],
      waived: [{ entityId: ids.a, waivedBecause: "A spike" }],
    });
    await operate("unjustify", waiver);
    expect((await agent.call("complete_planning_session", { specificationId })).passed).toBe(false);
    await configure({ planningGate: false });
    expect(await agent.call("complete_planning_session", { specificationId })).toMatchObject({
      passed: true,
      findings: [{ check: "missing-steps" }],
    });
  });

  it("finds each kind of problem, and an election mends those about a file", async () => {
    const { agent } = await service.newProject();
    const { ids, operate } = await draftPlan(agent, [
      ticket("a", touching("x.ts", "create")),
      ticket("b", touching("x.ts", "create")),
      ticket("c", { ...touching("x.ts"), complexity: "xlarge" }),
      ticket("d", {
        ...touching("x.ts"),
        dependsOn: ["a"],
        title: "ticket  A",
        contracts: [{ path: "api.yaml", role: "uses" }],
      }),
    ]);
    await operate("create_epic", { title: "Empty", description: "Nothing" });
    await operate("create_blueprint", { title: "Lonely", content: "…" });
    const warnings = ["oversized-ticket", "duplicate-title", "unlinked-blueprint", "unknown-contract"];
    expect(checksOf(await operate("get_planning_status"))).toEqual([
      "empty-epic",
      "file-created-twice",
      "file-used-before-created",
      "unordered-file-overlap",
      ...warnings,
    ]);
    await operate("elect_file_creator", { path: "x.ts", ticketId: ids.b });
    await operate("create_dependencies", { dependencies: [{ ticketId: ids.c, dependsOn: [ids.d] }] });
    expect(checksOf(await operate("get_planning_status"))).toEqual(["empty-epic", ...warnings]);
    expect(await agent.call("get", { type: "ticket", id: ids.a })).toMatchObject({
      dependsOn: [ids.b],
      implementation: { steps: [{ files: [{ path: "x.ts", action: "modify" }] }] },
    });
  });

  it("describes every operation, with an example that fits its schema", async () => {
    const { agent } = await service.newProject();
    const { specificationId, operate } = await draftPlan(agent, [ticket("a")]);
    const { tools } = await agent.mcp.listTools();
    const types = tools.find(({ name }) => name === "action_planning_session").inputSchema.properties.operation
      .properties.type.enum;
    expect(types).toHaveLength(25);
    for (const type of types) {
      const { schema, example } = await operate("get_planning_status", { describe: type });
      expect(schema.properties.type.const).toBe(type);
      const { error } = await agent.attempt("action_planning_session", { specificationId, operation: example });
      expect([undefined, "not_found"], type).toContain(error?.code);
    }
  });
});

describe("editing a plan", () => {
  it("names list items as they were before the call, and never reuses a criterion's id", async () => {
    const { agent } = await service.newProject();
    const { ids, operate, refuse } = await draftPlan(agent, [
      ticket("a", { steps: ["One", "Two", "Three"], acceptanceCriteria: ["A", "B"] }),
    ]);
    const ticketId = ids.a;
    const stepped = await operate("ticket_step_actions", {
      ticketId,
      remove: [0, 1],
      update: [{ index: 2, detail: "Last" }],
      add: ["Four"],
    });
    expect(stepped.implementation.steps).toMatchObject([
      { order: 1, title: "Three", detail: "Last" },
      { order: 2, title: "Four" },
    ]);
    await operate("ticket_criteria_actions", { ticketId, remove: ["ac-1"] });
    const { acceptanceCriteria } = await operate("ticket_criteria_actions", {
      ticketId,
      add: ["C"],
      update: [{ id: "ac-0", description: "Z" }],
    });
    expect(acceptanceCriteria).toEqual([
      { id: "ac-0", description: "Z", validated: false },
      { id: "ac-2", description: "C", validated: false },
    ]);
    const tested = await operate("ticket_test_actions", {
      ticketId,
      add: ["lint"],
      update: [{ command: "npm test", newCommand: "vitest" }],
    });
    expect(tested.testCommands).toEqual(["vitest", "lint"]);
    await operate("ticket_contract_actions", { ticketId, add: [{ path: "./api.yaml", role: "uses" }] });
    expect(
      (await operate("ticket_contract_actions", { ticketId, update: [{ path: "api.yaml", role: "changes" }] }))
        .contracts,
    ).toEqual([{ path: "api.yaml", role: "changes" }]);
    const link = { ticketId, stepIndex: 1, path: "src/a.ts", action: "create" };
    expect((await operate("link_step_file", link)).implementation.steps[1].files).toEqual([
      { path: "src/a.ts", action: "create" },
    ]);
    expect((await operate("unlink_step_file", link)).implementation.steps[1].files).toEqual([]);
    expect((await refuse("ticket_criteria_actions", { ticketId, add: ["Lost"], remove: ["ac-1"] })).message).toMatch(
      /remove\[0\].*"ac-0", "ac-2"/,
    );
  });

  it("erases nothing for a filler, and only what clear names", async () => {
    const { agent } = await service.newProject();
    const { ids, operate, refuse } = await draftPlan(agent, [ticket("a", { tags: ["x", "y"], estimatedMinutes: 5 })]);
    await operate("update_spec", { goals: ["Fast"], tags: ["t"] });
    expect(await operate("update_spec", { title: "New", description: "", goals: [], tags: null })).toMatchObject({
      description: "A feature",
      goals: ["Fast"],
      tags: ["t"],
    });
    expect(await operate("update_spec", { clear: ["goals"] })).toMatchObject({ goals: [], tags: ["t"] });
    expect((await refuse("update_spec", { goals: [] })).message).toMatch(/use clear/);
    const edited = await operate("ticket_general_actions", {
      ticketId: ids.a,
      description: "",
      addTags: ["z"],
      removeTags: ["x"],
      clear: ["estimatedMinutes"],
    });
    expect(edited).toMatchObject({ description: "Build a", tags: ["y", "z"] });
    expect(edited).not.toHaveProperty("estimatedMinutes");
  });

  it("refuses a cycle with its path, and a change to a ticket of another specification", async () => {
    const { agent } = await service.newProject();
    const other = await draftPlan(agent, [ticket("far")]);
    const { ids, refuse } = await draftPlan(agent, [
      ticket("a"),
      ticket("b", { dependsOn: ["a"] }),
      ticket("c", { dependsOn: ["b"] }),
    ]);
    const depend = (ticketId, upstream) =>
      refuse("create_dependencies", { dependencies: [{ ticketId, dependsOn: [upstream] }] });
    expect(await depend(ids.a, ids.c)).toMatchObject({
      code: "cycle",
      path: [ids.a, ids.c, ids.b, ids.a],
      message: expect.stringContaining("#2 -> #4 -> #3 -> #2"),
    });
    expect((await depend(ids.a, ids.a)).code).toBe("cycle");
    expect(await depend(other.ids.far, ids.a)).toMatchObject({ code: "not_found", item: "dependencies[0]" });
    const tickets = [ticket("x", { dependsOn: ["y"] }), ticket("y", { dependsOn: ["x"] })];
    expect((await refuse("import_plan", { epics: [{ title: "Loop", tickets }] })).path).toEqual(["x", "y", "x"]);
  });

  it("stores nothing of a batch with one bad item, and names it", async () => {
    const { agent } = await service.newProject();
    const { specificationId, epicId, ids, operate, refuse } = await draftPlan(agent, [ticket("a")]);
    const importing = (...tickets) =>
      refuse("import_plan", { epics: [{ title: "More", tickets: [ticket("ok"), ...tickets] }] });
    expect((await importing(ticket("x", { dependsOn: ["nope"] }))).message).toMatch(
      /^epics\[0\]\.tickets\[1\]\.dependsOn: .*"nope"/,
    );
    expect((await importing(ticket("ok"))).message).toMatch(/tickets\[1\].*used twice/);
    expect((await importing(ticket("x", { contracts: [{ path: "../x", role: "uses" }] }))).item).toBe(
      "epics[0].tickets[1]",
    );
    expect((await importing(ticket("x", { steps: [{ detail: "No title" }] }))).message).toMatch(
      /tickets\[1\]\.steps\[0\]\.title is required.*Example/,
    );
    expect((await agent.call("list", { type: "epics", specificationId })).total).toBe(1);
    const added = await operate("import_plan", {
      epics: [{ epicId, tickets: [ticket("__proto__", { dependsOn: [ids.a] })] }],
    });
    expect([Object.values(added.ticketNumbers), added.numbers]).toEqual([[2], { first: 2, last: 2 }]);
    expect(await agent.call("get", { type: "ticket", id: Object.values(added.ticketIds)[0] })).toMatchObject({
      epicId,
      ticketNumber: 2,
      dependsOn: [ids.a],
    });
  });

  it("deletes tickets, epics and blueprints with what hangs on them, and reuses no number", async () => {
    const { agent } = await service.newProject();
    const { specificationId, epicId, ids, operate, refuse } = await draftPlan(agent, [ticket("a")]);
    const { id: blueprintId } = await operate("create_blueprint", {
      title: "Flow",
      category: "sequence",
      content: "…",
    });
    const second = await operate("create_epic", { title: "Second", description: "…" });
    const b = await operate("create_ticket", {
      epicId: second.id,
      ...ticket("b", { dependsOn: [ids.a], blueprintIds: [blueprintId] }),
    });
    expect((await operate("update_blueprint", { blueprintId, content: "New" })).category).toBe("sequence");
    await operate("unlink_blueprint_to_tickets", { blueprintId, ticketIds: [b.id] });
    expect((await agent.call("list", { type: "blueprints", ticketId: b.id })).total).toBe(0);
    await operate("link_blueprint_to_tickets", { blueprintId, ticketIds: [b.id] });
    expect(await operate("delete_blueprint", { blueprintId })).toMatchObject({
      id: blueprintId,
      message: expect.any(String),
    });
    expect((await refuse("delete_epic", { epicId })).message).toMatch(/cascade/);
    await operate("delete_epic", { epicId, cascade: true });
    const c = await operate("create_ticket", { epicId: second.id, ...ticket("c") });
    await operate("delete_ticket", { ticketId: c.id });
    expect((await operate("create_ticket", { epicId: second.id, ...ticket("d") })).ticketNumber).toBe(4);
    expect((await agent.call("complete_planning_session", { specificationId })).specification.ticketCount).toBe(2);
    expect(await agent.call("get", { type: "ticket", id: b.id })).toMatchObject({
      status: "ready",
      dependsOn: [],
      blueprintIds: [],
    });
  });
});
