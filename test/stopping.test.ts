// A call that waits ends when nobody wants its answer any more.
import { expect, it, onTestFinished, vi } from "vitest";
import { StopSignals } from "../src/http/stop-signals.js";
import { http, newProject } from "./harness/client.js";
import { eventually } from "./harness/eventually.js";
import { readyPlan, ticket } from "./harness/plans.js";
import { startInProcess } from "./harness/service.js";
import { freshEnvironment } from "./harness/storage.js";

it("ends a wait that is cancelled, and every wait when the server closes", async () => {
  const server = await startInProcess(await freshEnvironment());
  let closing;
  onTestFinished(() => closing ?? server.close());
  const { agent, tokens } = await newProject(server.url);
  await readyPlan(agent, [ticket("a")]);
  await agent.call("start_work_session", {});
  const send = (message) => http(server.url, tokens.write, "POST", "/mcp", { jsonrpc: "2.0", ...message });
  const signals = vi.spyOn(StopSignals.prototype, "for");
  onTestFinished(() => signals.mockRestore());
  const params = { name: "start_work_session", arguments: { waitSeconds: 25 } };
  const waits = [1, 2].map((id) => send({ id, method: "tools/call", params }));
  await eventually(() => signals.mock.results).toHaveLength(2);
  const stopped = () => signals.mock.results.filter(({ value }) => value.aborted).length;
  const nextOf = async (wait) => JSON.parse((await wait).body.result.content[0].text).next;

  await send({ method: "notifications/cancelled", params: { requestId: 1 } });
  expect([stopped(), await nextOf(waits[0])]).toEqual([1, "wait"]);
  closing = server.close();
  expect([stopped(), await nextOf(waits[1])]).toEqual([2, "wait"]);
});
