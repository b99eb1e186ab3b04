import { expect, it } from "vitest";
import { shell } from "../harness/command.js";
import { path } from "../harness/contracts.js";
import { compatible, petsApi } from "../harness/documents.js";
import { EVIDENCE, readyPlan, statusOf, ticket } from "../harness/plans.js";
import { newRepository } from "../harness/repository.js";
import { useService } from "../harness/service.js";
import { useGitea } from "./gitea.js";

const service = useService();
const gitea = useGitea();
const REPO = "/repos/admin/pets";

it("takes a ticket through a failed check and a review to its merge, which frees its dependent and lands its document", async () => {
  const { agent, asAdmin, newClient } = await service.newProject({ mergeGate: true });
  const repository = await newRepository({
    "specyard.yaml": `repository: admin/pets\ndocuments: [${path}]\n`,
    [path]: petsApi(),
  });
  await Promise.all([
    gitea.api("POST", "/user/repos", { name: "pets", default_branch: "main" }),
    gitea.addUser("reviewer"),
  ]);
  await gitea.api("PUT", `${REPO}/collaborators/reviewer`, { permission: "write" });
  await repository.git("remote", "add", "origin", gitea.remote("admin/pets"));
  await repository.git("push", "origin", "main");
  const pipeline = shell(
    { SPECYARD_URL: service.url, SPECYARD_TOKEN: (await newClient("ci")).token },
    repository.folder,
  );
  await pipeline.text("sync");
  const { id: forgeId, url, secret } = (await asAdmin("POST", "/api/v1/forges", { provider: "gitea" })).body;
  const config = { url, secret, content_type: "json" };
  await gitea.api("POST", `${REPO}/hooks`, {
    type: "gitea",
    active: true,
    config,
    events: ["push", "pull_request", "status"],
  });

  const { ids } = await readyPlan(agent, [
    ticket("a", { repository: "admin/pets", contracts: [{ path, role: "changes" }] }),
    ticket("b", { dependsOn: ["a"] }),
  ]);
  const ticketId = ids.a;
  const get = () => agent.call("get", { type: "ticket", id: ticketId });
  const stored = async () => (await agent.call("workspace", { operation: "get", path })).content;
  async function work(files) {
    const claim = await agent.call("start_work_session", { ticketId });
    const commit = await repository.commitOn("work", files);
    await repository.git("push", "origin", "work");
    await agent.call("workspace", { operation: "put", path, content: compatible(), ticketId });
    await agent.call("complete_work_session", { ticketId, ...EVIDENCE, branch: "work", commit });
    await expect.poll(async () => (await gitea.api("GET", `${REPO}/branches/work`)).commit.id).toBe(commit);
    return { claim, commit };
  }
  const check = ({ commit }, state, description) =>
    gitea.api("POST", `${REPO}/statuses/${commit}`, { context: "npm test", state, description });
  const untilHeadIs = ({ commit }) =>
    expect.poll(async () => (await gitea.api("GET", `${REPO}/pulls/1`)).head.sha).toBe(commit);

  const first = await work({ [path]: compatible() });
  await gitea.api("POST", `${REPO}/pulls`, { title: "Pets", head: "work", base: "main" });
  await expect.poll(get).toMatchObject({ status: "merging", pullRequests: [{ provider: "gitea", number: 1 }] });
  await check(first, "failure", "1 of 9 tests failed");
  await expect.poll(get).toMatchObject({ status: "ready", failures: 1 });

  const second = await work({ "fix.js": "1" });
  expect(second.claim).toMatchObject({
    ticket: { branch: "work" },
    thread: [{ author: "Gitea", text: expect.stringMatching(/1 of 9/) }],
  });
  await untilHeadIs(second);
  const review = { event: "REQUEST_CHANGES", body: "Name it better", commit_id: second.commit };
  await gitea.api("POST", `${REPO}/pulls/1/reviews`, review, "reviewer");
  await expect
    .poll(get)
    .toMatchObject({ status: "ready", reviewNotes: [expect.stringMatching(/^reviewer.*Name it better/)] });

  const third = await work({ "fix.js": "2" });
  await untilHeadIs(third);
  await check(third, "success");
  await expect.poll(get).toMatchObject({ status: "merging", testResults: [{ passed: true, verified: true }] });
  expect([await statusOf(agent, ids.b), await stored()]).toEqual(["pending", petsApi()]);
  // Gitea refuses while it looks for conflicts.
  const merge = () =>
    gitea.api("POST", `${REPO}/pulls/1/merge`, { Do: "squash", delete_branch_after_merge: true }).catch(String);
  await expect.poll(merge).toBeUndefined();
  await expect.poll(() => statusOf(agent, ids.b)).toBe("ready");
  expect(await stored()).toBe(compatible());

  await repository.git("pull", "origin", "main");
  expect((await get()).mergedCommits).toEqual([await repository.git("rev-parse", "HEAD")]);
  expect(await pipeline.json("sync")).toMatchObject({ merged: [], changed: [] });
  const { items } = (await asAdmin("GET", `/api/v1/forges/${forgeId}/deliveries`)).body;
  expect(items).toContainEqual(expect.objectContaining({ event: "pull_request: closed", outcome: "#1 is done." }));
});
