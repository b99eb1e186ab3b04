import { afterEach, describe, expect, it, vi } from "vitest";
import { claimedChange, path } from "./harness/contracts.js";
import { breaking, compatible, petsApi } from "./harness/documents.js";
import { useService } from "./harness/service.js";

const service = useService();

afterEach(() => vi.useRealTimers());

const laidOut = (json) => JSON.stringify(JSON.parse(json), null, 2);
const lineOf = (text, part) => text.split("\n").findIndex((line) => line.includes(part)) + 1;

describe("a project's policy", () => {
  it("excuses an accepted change in the gate and in specdiff_compare, and no other", async () => {
    const stored = laidOut(petsApi());
    const { agent, admin, ticketId, configure, propose, complete } = await claimedChange(service, {
      files: { [path]: stored },
    });
    const compared = () => agent.call("specdiff_compare", { afterTicketId: ticketId });
    await propose(breaking());
    const { error } = await complete();
    const [{ fingerprint }] = error.changes;
    const line = lineOf(stored, '"name": {');
    expect(error).toMatchObject({
      changes: [{ side: "before", line }],
      message: expect.stringContaining(`${path}:${line}`),
    });
    expect(await compared()).toMatchObject({ passed: false, changes: [{ fingerprint, line }] });

    await configure({ policy: { accept: [{ fingerprint, reason: "No client reads it" }] } });
    expect(await compared()).toMatchObject({ passed: true, changes: [{ excusedBy: "accept: No client reads it" }] });
    expect((await admin.call("workspace", { operation: "proposals" })).items).toEqual([]);
    await propose(petsApi({ type: "string" }));
    expect((await complete()).error.code).toBe("breaking_change");
    await propose(breaking("nickname"));
    expect((await complete()).result.ticket.status).toBe("done");
  });

  it("applies to inline text until it is taken back", async () => {
    const { agent, configure } = await service.newProject({ policy: { exclude: ["/pets/**"] } });
    const passed = async () => (await agent.call("specdiff_compare", { before: petsApi(), after: breaking() })).passed;
    expect(await passed()).toBe(true);
    await configure({ maxAttempts: 5 });
    expect(await passed()).toBe(true);
    await configure({ policy: null });
    expect(await passed()).toBe(false);
  });

  it("is judged anew on each day", async () => {
    const marked = JSON.parse(petsApi());
    const tomorrow = new Date(Date.now() + 86_400_000);
    Object.assign(marked.paths["/health"].get, { deprecated: true, "x-sunset": tomorrow.toISOString().slice(0, 10) });
    const files = { [path]: JSON.stringify(marked) };
    const { propose } = await claimedChange(service, { files, settings: { policy: { sunset: { minimumDays: 1 } } } });
    delete marked.paths["/health"];
    expect((await propose(JSON.stringify(marked))).result.report.passed).toBe(false);
    vi.useFakeTimers({ toFake: ["Date"], now: tomorrow, shouldAdvanceTime: true });
    expect((await propose(JSON.stringify(marked))).result.report).toMatchObject({
      passed: true,
      changes: [{ excusedBy: expect.stringMatching(/^sunset/) }],
    });
  });

  it("keeps an approval, but not for a change that it has since made breaking", async () => {
    const { configure, propose, approve, complete } = await claimedChange(service);
    await propose(breaking("nickname"));
    await approve();
    await configure({ policy: { severities: { "property-added": "breaking" } } });
    expect((await complete()).error.code).toBe("breaking_change");
    await configure({ policy: { exclude: ["/health"] } });
    expect((await complete()).result.ticket.status).toBe("done");
  });

  it.each([
    [{ exlude: [] }, "The valid keys are severities, exclude"],
    [{ exclude: ["/a\u0000"] }, "must be a path"],
    [{ exclude: Array(150).fill("/a".repeat(400)) }, "100000 bytes"],
  ])("is refused with its cause: %#", async (policy, cause) => {
    const { configure } = await service.newProject();
    expect(await configure({ policy })).toMatchObject({
      status: 400,
      body: { error: { message: expect.stringContaining(cause) } },
    });
  });
});

it("an MCP tool list is guarded like any other document", async () => {
  const tools = (required) =>
    JSON.stringify({
      tools: [{ name: "search", inputSchema: { type: "object", properties: { text: { type: "string" } }, required } }],
    });
  const { agent, propose, complete } = await claimedChange(service, { files: { [path]: tools([]) } });
  const inline = await agent.call("specdiff_compare", { before: tools([]), after: tools(["text"]), kind: "mcp-tools" });
  expect((await propose(tools(["text"]))).result.report.kind).toBe("mcp-tools");
  expect((await complete()).error).toMatchObject({
    code: "breaking_change",
    changes: [{ code: "became-required", operations: ["search"], fingerprint: inline.changes[0].fingerprint }],
  });
  expect((await agent.raw("specdiff_format", { result: inline, format: "changelog" })).content[0].text).toContain(
    "### `search`",
  );
});

it("a report names a changed schema that no operation reaches", async () => {
  const withSpare = (type) =>
    JSON.stringify({ ...JSON.parse(compatible()), components: { schemas: { Spare: { type } } } });
  const { propose } = await claimedChange(service, { files: { [path]: withSpare("string") } });
  expect((await propose(withSpare("integer"))).result.report).toMatchObject({
    passed: true,
    unreachedSchemas: ["Spare"],
  });
});
