import { once } from "node:events";
import { createConnection } from "node:net";
import { describe, expect, it } from "vitest";
import { connect, http, newProject } from "./harness/client.js";
import { eventually } from "./harness/eventually.js";
import { EVIDENCE, readyPlan, ticket } from "./harness/plans.js";
import { slowRequest } from "./harness/slow-request.js";
import { freshEnvironment } from "./harness/storage.js";
import { serverForTest, startWriters } from "./harness/writers.js";

describe("a server that is stopped", () => {
  it("loses and repeats nothing over kill -9", async () => {
    const environment = await freshEnvironment();
    let server = await serverForTest(environment);
    const writers = await startWriters(await newProject(server.url), () => [server.url]);
    await server.stop("SIGKILL");
    server = await serverForTest(environment);
    await writers.finish();
  });

  it("finishes the calls in flight on SIGTERM, and keeps work sessions", async () => {
    const environment = await freshEnvironment();
    let server = await serverForTest(environment);
    const writers = await startWriters(await newProject(server.url), () => [server.url]);
    const { agent, tokens } = await newProject(server.url);
    await readyPlan(agent, [ticket("a")]);
    const { sessionId } = await agent.call("start_work_session", { ticketId: "#1" });
    const begin = (method, path, body) => slowRequest(server.url, tokens.write, method, path, body.length);
    const note = JSON.stringify({ ticketId: "#1", sessionId, notes: "In flight" });
    const schema = '{"type": "string"}';
    const call = await begin("POST", "/api/v1/tools/action_work_session", note);
    const upload = await begin("PUT", "/api/v1/workspace/files/name.json", schema);

    // A browser opens connections ahead of need. One that has sent nothing must not hold the shutdown up.
    await once(createConnection(Number(new URL(server.url).port), "127.0.0.1").resume(), "connect");

    const exited = server.stop("SIGTERM");
    await eventually(() => http(server.url, undefined, "GET", "/readyz").catch(() => "closed")).toBe("closed");
    expect([await call.finish(note), await upload.finish(schema)]).toMatchObject([{ status: 200 }, { status: 200 }]);
    expect(await exited).toMatchObject({ code: 0, stderr: "" });

    server = await serverForTest(environment);
    const again = await connect(server.url, tokens.write);
    expect((await again.call("get", { type: "work_session", id: sessionId })).notes).toEqual(["In flight"]);
    expect((await again.call("workspace", { operation: "get", path: "name.json" })).content).toBe(schema);
    const completed = await again.call("complete_work_session", { ticketId: "#1", sessionId, ...EVIDENCE });
    expect(completed.ticket.status).toBe("done");
    await writers.finish();
  });
});
