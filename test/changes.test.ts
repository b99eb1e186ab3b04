import { describe, expect, it, onTestFinished, vi } from "vitest";
import { newProject } from "./harness/client.js";
import { databaseProxy } from "./harness/database-proxy.js";
import { eventually } from "./harness/eventually.js";
import { startInProcess, useService } from "./harness/service.js";
import { onPostgres } from "./harness/storage.js";

const service = useService();

function listenTo(database, projectId) {
  const listener = vi.fn();
  const unsubscribe = database.changes.subscribe(projectId, listener);
  onTestFinished(unsubscribe);
  const hears = async (action) => {
    listener.mockClear();
    await action();
    await eventually(() => listener.mock.calls.length).toBeGreaterThan(0);
  };
  return { listener, unsubscribe, hears };
}

/** The relay wakes every listener once as it begins to listen. This waits until that is over. */
async function relayHasStarted(database) {
  const { hears } = listenTo(database, "prj_any");
  await hears(() => database.run("notify specyard_changes, 'another-replica prj_any'"));
}

describe("the news of a change", () => {
  it("reaches the project's listeners after a commit that changed something, and no others", async () => {
    const ours = await service.newProject();
    const theirs = await service.newProject();
    if (onPostgres()) await relayHasStarted(service.database);
    const heard = listenTo(service.database, ours.id);
    const other = listenTo(service.database, theirs.id);
    await heard.hears(() => ours.agent.call("create_specification", { title: "A change" }));
    await other.hears(() => theirs.agent.call("create_specification", { title: "Their change" }));

    heard.listener.mockClear();
    await theirs.agent.call("create_specification", { title: "Not ours" });
    await service.database.write(ours.id, async () => "changes nothing");
    const rolledBack = service.database.write(ours.id, async (scope) => {
      scope.changed = true;
      throw new Error("Refused");
    });
    await expect(rolledBack).rejects.toThrow("Refused");
    heard.unsubscribe();
    await ours.agent.call("create_specification", { title: "Nobody listens" });
    expect(heard.listener).not.toHaveBeenCalled();
  });

  it.runIf(onPostgres())("reaches another replica, also after its connection was cut or went silent", async () => {
    const proxy = await databaseProxy(service.environment.DATABASE_URL);
    const replica = await startInProcess({ ...service.environment, DATABASE_URL: proxy.url });
    onTestFinished(() => replica.close());
    const { id, agent } = await newProject(service.url);
    const change = () => agent.call("create_specification", { title: "Made on the other replica" });
    const { hears } = listenTo(replica.database, id);
    await hears(() => "it begins to listen");
    await hears(change);
    for (const fault of [proxy.cut, proxy.silenceOpenConnections]) {
      await hears(fault);
      await hears(change);
    }
  });
});
