import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { once } from "node:events";
import { sql } from "drizzle-orm";
import { afterAll, describe, expect, it, onTestFinished } from "vitest";
import { CHANNEL_DESCRIPTOR } from "../src/base/workers/serve-tasks.js";
import { compatible, petsApi, splitPetsApi } from "./harness/documents.js";
import { eventually } from "./harness/eventually.js";
import { EVIDENCE, readyPlan, statusOf, ticket } from "./harness/plans.js";
import { useService } from "./harness/service.js";
import { OPERATOR_TOKEN } from "./harness/storage.js";

const limits = { seconds: 100, mebibytes: 64 };
const service = useService({ LOG_LEVEL: "silent" }, limits);

// The server runs in this process, so its workers are this process's children.
const children = [];
const onSpawn = (message) => children.push(message.process);
subscribe("child_process", onSpawn);
afterAll(() => unsubscribe("child_process", onSpawn));
const workers = () => children.filter((child) => child.connected && !child.killed);

let comparisons = 0;
/** Each is new, so none is answered from the cache. */
const compare = ({ agent }) =>
  agent.attempt("specdiff_compare", { before: petsApi(), after: compatible(`field${comparisons++}`) });
const PASSED = { result: { passed: true, summary: { info: 1 } } };

const waiting = async () =>
  Number(/specyard_waiting{queue="diff"} (\d+)/.exec((await service.http(OPERATOR_TOKEN, "GET", "/metrics")).text)[1]);

/** Leaves one worker, paused: the next job goes to it and stays there. */
async function pausedWorker(project) {
  await Promise.all(workers().map((child) => child.kill("SIGKILL") && once(child, "close")));
  await compare(project);
  const [worker] = workers();
  process.kill(worker.pid, "SIGSTOP");
  return worker;
}

describe("a diff worker", () => {
  it("that crashes fails only the job that it held", async () => {
    const project = await service.newProject();
    const worker = await pausedWorker(project);
    const sent = () => worker.stdio[CHANNEL_DESCRIPTOR].bytesWritten;
    const before = sent();
    const jobs = Array.from({ length: 6 }, () => compare(project));
    await eventually(sent).toBeGreaterThan(before);
    await eventually(waiting).toBeGreaterThan(0);
    worker.kill("SIGKILL");
    const failed = (await Promise.all(jobs)).filter(({ error }) => error);
    expect(failed).toMatchObject([{ error: { code: "internal", requestId: expect.any(String) } }]);
    expect(await compare(project)).toMatchObject(PASSED);
  });

  it("that runs out of memory refuses the document, and the server lives", async () => {
    const project = await service.newProject();
    const put = (content) => service.http(project.tokens.write, "PUT", "/api/v1/workspace/files/api.json", content);
    await put(petsApi());
    expect((await put(`[${"{},".repeat(3_000_000)}{}]`)).body.error).toMatchObject({
      code: "limit_exceeded",
      message: expect.stringContaining("64 MiB of memory"),
    });
    expect((await project.agent.call("workspace", { operation: "get", path: "api.json" })).content).toBe(petsApi());
    expect(await compare(project)).toMatchObject(PASSED);
  });

  it("that runs out of time refuses the completion, and loses nothing", async () => {
    const project = await service.newProject();
    const { agent } = project;
    const put = (client, path, content, more?) =>
      client.call("workspace", { operation: "put", path, content, ...more });
    const stored = async (more?) => (await agent.call("workspace", { operation: "get", path, ...more })).content;
    const files = splitPetsApi();
    const path = "openapi.json";
    for (const [file, content] of Object.entries(files)) await put(agent, file, content);
    const ticketId = (await readyPlan(agent, [ticket("a", { contracts: [{ path, role: "changes" }] })])).ids.a;
    await agent.call("start_work_session", { ticketId });
    const proposal = files[path].replace("Alive", "Well");
    await put(agent, path, proposal, { ticketId });
    // The proposal's verdict is cached until the policy changes. Through the API, that would judge it again at once.
    const policy = sql`update projects set settings = settings || '{"policy": {"exclude": ["/internal"]}}'`;
    await service.database.write(project.id, ({ db }) => db.execute(policy).execute());

    const worker = await pausedWorker(project);
    const completion = { ticketId, ...EVIDENCE, idempotencyKey: "the-same-key-both-times" };
    limits.seconds = 0.2;
    onTestFinished(() => Object.assign(limits, { seconds: 100 }));
    expect(await agent.refusal("complete_work_session", completion)).toMatchObject({
      code: "limit_exceeded",
      message: expect.stringMatching(/limit of 0.2 s.*ticket stays open/),
    });
    await eventually(() => worker.signalCode).toBe("SIGKILL");
    expect([await statusOf(agent, ticketId), await stored(), await stored({ ticketId })]).toEqual([
      "active",
      files[path],
      proposal,
    ]);

    limits.seconds = 100;
    expect((await agent.call("complete_work_session", completion)).ticket.status).toBe("done");
    expect(await stored()).toBe(proposal);
  });

  it("finishes its job when the whole process group is told to stop", async () => {
    const project = await service.newProject();
    const worker = await pausedWorker(project);
    const job = compare(project);
    for (const signal of ["SIGTERM", "SIGINT", "SIGCONT"]) process.kill(worker.pid, signal);
    expect(await job).toMatchObject(PASSED);
    expect(worker.connected).toBe(true);
  });
});
