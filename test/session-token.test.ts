import { sql } from "drizzle-orm";
import { describe, expect, it } from "vitest";
import { describeRoutes } from "../scripts/generate/openapi.js";
import { TOOLS } from "../src/tools/registry.js";
import { confineToSession } from "../src/tools/session-token.js";
import { connect } from "./harness/client.js";
import { EVIDENCE, readyPlan, ticket } from "./harness/plans.js";
import { useService } from "./harness/service.js";

const service = useService();
const secondsLeft = ({ leaseExpiresAt }) => (Date.parse(leaseExpiresAt) - Date.now()) / 1000;

/** A runner holds `a` and `b`, and its agent has the token of the session on `a`. */
async function delegated(settings?) {
  const project = await service.newProject(settings);
  const { ids } = await readyPlan(project.agent, [ticket("a"), ticket("b"), ticket("c")]);
  const runner = await project.newClient("ci");
  const claim = await runner.call("start_work_session", { ticketId: ids.a, agent: "one", leaseSeconds: 600 });
  const other = await runner.call("start_work_session", { ticketId: ids.b, agent: "two" });
  const held = { ticketId: ids.a, sessionId: claim.sessionId };
  const post = (route, token = runner.token) => service.http(token, "POST", `/api/v1/work-sessions/${route}`, held);
  const { token } = (await post("token")).body;
  const works = async (secret = token) => (await service.http(secret, "GET", "/api/v1/project")).status === 200;
  return { ...project, ids, runner, claim, other, held, post, works, worker: await connect(service.url, token) };
}

describe("a short lease", () => {
  it("holds for one session, through its renewals, and never exceeds the project's", async () => {
    const { runner, claim, other, held, post, configure } = await delegated();
    const renewals = [claim, await runner.call("action_work_session", held), (await post("renew")).body];
    for (const renewal of renewals) expect(secondsLeft(renewal)).toSatisfy((left) => left > 400 && left <= 601);
    expect(secondsLeft(other)).toBeGreaterThan(3000);
    await configure({ leaseSeconds: 200 });
    expect(secondsLeft((await post("renew")).body)).toBeLessThanOrEqual(201);
  });

  it("is renewed without an event, and leaves new comments for the agent, whose own calls renew nothing", async () => {
    const { admin, asAdmin, worker, held, post, tokens } = await delegated();
    await admin.call("ticket", { operation: "comment", ticketId: held.ticketId, text: "Use the old client." });
    const latest = async () => (await asAdmin("GET", "/api/v1/events")).body.latest;
    const before = await latest();
    const { leaseExpiresAt } = (await post("renew")).body;
    expect(await latest()).toBe(before);
    expect(await worker.call("action_work_session", { ticketId: "#1", notes: "Begun." })).toMatchObject({
      leaseExpiresAt,
      newComments: [{ text: "Use the old client." }],
    });
    for (const route of ["renew", "token"]) expect((await post(route, tokens.write)).status).toBe(403);
  });
});

describe("a session's token", () => {
  it("reads, comments under the session's name, files tickets and splits its own", async () => {
    const { worker, ids, works } = await delegated();
    const listed = (await worker.mcp.listTools()).tools.map(({ name }) => name);
    expect(listed).toEqual(["action_work_session", "ticket", "workspace", "get", "list", "search", "specdiff_compare"]);
    expect((await worker.call("get", { type: "ticket", id: ids.c })).status).toBe("ready");
    const remark = { operation: "comment", ticketId: ids.b, text: "Mind the cache.", agent: "two" };
    expect((await worker.call("ticket", remark)).comment.author).toBe("one");
    expect((await worker.call("ticket", { operation: "create", title: "A typo" })).ticket.status).toBe("ready");
    await worker.call("ticket", { operation: "split", ticketId: ids.a, tickets: [ticket("x"), ticket("y")] });
    expect(await works()).toBe(false);
  });

  it("cannot complete, claim, merge or act for its holder's other session", async () => {
    const { worker, ids, held, other } = await delegated();
    for (const [tool, args] of [
      ["complete_work_session", { ...held, ...EVIDENCE }],
      ["start_work_session", {}],
      ["ticket", { operation: "create", title: "Mine", claim: true }],
      ["ticket", { operation: "merged", ticketId: ids.a, commit: "a".repeat(40) }],
      ["ticket", { operation: "split", ticketId: ids.b, tickets: [ticket("x")] }],
      ["action_work_session", { ticketId: ids.b, sessionId: other.sessionId, notes: "x" }],
      ["action_work_session", { ticketId: ids.a, sessionId: other.sessionId }],
      ["action_work_session", { ticketId: ids.a, clearBlock: true }],
      ["action_work_session", { ticketId: ids.a, release: true }],
    ]) {
      expect((await worker.refusal(tool, args)).code, JSON.stringify(args)).toBe("forbidden");
    }
  });

  it("is refused every write and every route that is not listed for it", async () => {
    const session = { id: "ws_1", agent: "one", ticketId: "tkt_1", ticketNumber: 1 };
    const passes = (tool, [operation, action]) => {
      try {
        return confineToSession(tool.name, { action, operation, args: { ticketId: "#1" }, notes: [] }, session);
      } catch {
        return false;
      }
    };
    const writes = TOOLS.flatMap((tool) =>
      [...tool.actions].filter((entry) => entry[1].role !== "read" && passes(tool, entry)).map(([name]) => name),
    );
    expect(writes).toEqual(["create", "split", "comment", "action_work_session"]);

    const { worker } = await delegated();
    const open = [];
    for (const [path, methods] of Object.entries((await describeRoutes()).paths)) {
      for (const [method, { operationId }] of Object.entries(methods)) {
        const status = async (token) =>
          (await service.http(token, method.toUpperCase(), path.replace(/\{.*?\}/g, "x"))).status;
        if ((await status(undefined)) === 401 && ![401, 403].includes(await status(worker.token)))
          open.push(operationId);
      }
    }
    expect(open.sort()).toEqual(["callTool", "getFile", "getProject", "getSession", "listEvents"]);
  });

  it("ends with its session, its lease, a newer one or its maker, and is stored as a hash", async () => {
    const { runner, worker, held, post, works, asAdmin } = await delegated();
    const { token } = (await post("token")).body;
    expect([await works(worker.token), await works(token)]).toEqual([false, true]);
    const stored = await service.database.asOwner((db) => db.execute(sql`select * from session_tokens`));
    expect(JSON.stringify(stored.rows)).not.toContain(token.slice(7));

    await service.database.run(
      `update work_sessions set lease_expires_at = now() - interval '1 s' where id = '${held.sessionId}'`,
    );
    expect(await works(token)).toBe(false);
    await post("renew");
    expect(await works(token)).toBe(true);
    await runner.call("action_work_session", { ...held, release: true });
    expect([await works(token), (await post("renew")).status]).toEqual([false, 409]);

    const second = await delegated();
    const maker = (await second.asAdmin("GET", "/api/v1/tokens")).body.items.find(({ role }) => role === "ci");
    expect((await asAdmin("DELETE", `/api/v1/tokens/${maker.id}`)).status).toBe(404);
    await second.asAdmin("DELETE", `/api/v1/tokens/${maker.id}`);
    expect(await second.works()).toBe(false);
  });
});
