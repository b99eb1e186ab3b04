import { createHmac } from "node:crypto";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { MIB } from "../src/base/limits.js";
import { MERGE, newForge } from "./harness/forges.js";
import { EVIDENCE, readyPlan, statusOf, ticket } from "./harness/plans.js";
import { useService } from "./harness/service.js";

const service = useService();
const [FIRST, SECOND, OTHER] = ["a", "b", "f"].map((digit) => digit.repeat(40));
const minute = (count) => `2026-03-01T09:0${count}:00Z`;

async function withForge(provider = "github") {
  const project = await service.newProject({ mergeGate: true });
  return { ...project, forge: await newForge(project, provider) };
}

/** a -> b, with `a` claimed. */
async function claimed({ agent, ...project }) {
  const { ids } = await readyPlan(agent, [ticket("a", { repository: "Acme/Pets" }), ticket("b", { dependsOn: ["a"] })]);
  const ticketId = ids.a;
  const claim = () => agent.call("start_work_session", { ticketId });
  await claim();
  return {
    ...project,
    agent,
    ids,
    ticketId,
    claim,
    deliver: project.forge.deliver,
    submit: (commit) => agent.call("complete_work_session", { ticketId, ...EVIDENCE, branch: "feat/a", commit }),
    get: () => agent.call("get", { type: "ticket", id: ticketId }),
    thread: async () =>
      (await agent.call("list", { type: "comments", ticketId })).items.map(({ text }) => text).join("\n"),
  };
}

describe.each(["github", "gitlab"])("deliveries from %s", (provider) => {
  it("follow a pull request from its opening to its merge, and an admin sees what each did", async () => {
    const { agent, forge, ids, claim, submit, deliver, get, thread } = await claimed(await withForge(provider));
    await deliver({ type: "opened", commit: FIRST });
    expect((await submit(FIRST.slice(0, 9))).ticket.pullRequests).toMatchObject([{ provider, number: 7 }]);
    await deliver({ type: "check", commit: FIRST, passed: false, output: "1 failed" });
    expect(await claim()).toMatchObject({ ticket: { failures: 1, testResults: [{ passed: false, verified: true }] } });
    await submit(SECOND);
    await deliver({ type: "changes", commit: SECOND, words: "Name it better" });
    expect(await thread()).toMatch(provider === "github" ? /Name it better/ : /reviewer asked for changes/);
    await claim();
    await submit(SECOND);
    await deliver({ type: "changes", commit: SECOND, words: "Name it better" });
    await deliver({ type: "merged", commit: FIRST });
    expect((await get()).status).toBe("merging");
    // A maintainer has brought the branch up to date.
    await deliver({ type: "merged", commit: OTHER });
    expect([(await get()).mergedCommits, await statusOf(agent, ids.b)]).toEqual([[MERGE], "ready"]);
    expect((await forge.deliveries()).reverse().map(({ outcome }) => outcome.split(/[,:]/)[0])).toEqual([
      "Linked to #1.",
      "Sent #1 back",
      "Sent #1 back",
      "Ignored",
      "Left #1 as it is",
      "#1 is done.",
    ]);

    await agent.call("ticket", { operation: "reopen", ticketId: ids.a, reason: "A bug" });
    await deliver({ type: "merged", commit: OTHER, mergeCommit: "9".repeat(40) });
    expect((await get()).status).toBe("ready");
  });

  it("count no merge from a fork, another repository, branch or commit, or into another branch", async () => {
    const { submit, deliver, get, thread } = await claimed(await withForge(provider));
    await submit(FIRST);
    const strangers = [{ from: "fork/pets" }, { repository: "acme/other" }, { branch: "other" }, { commit: OTHER }];
    for (const [index, stranger] of strangers.entries())
      expect(await deliver({ type: "merged", commit: FIRST, number: 20 + index, ...stranger })).toMatch(/^Ignored/);
    await deliver({ type: "merged", commit: FIRST, base: "release" });
    expect((await get()).status).toBe("merging");
    await deliver({ type: "closed", commit: FIRST });
    expect(await get()).toMatchObject({ status: "ready", failures: 0 });
    expect(await thread()).toMatch(/reviewer closed .* without a merge/);
  });

  const LIVES = [
    {
      ends: { status: "done", mergedCommits: [MERGE], checks: [{ passed: true }] },
      events: ({ commit, updated }) => [
        { type: "opened", commit },
        { type: "check", commit, passed: false },
        { type: "changes", commit, words: "Why?" },
        { type: "check", commit, passed: true },
        { type: "merged", commit: updated },
      ],
    },
    {
      ends: { status: "ready", failures: 0, reviewNotes: { length: 2 } },
      events: ({ commit }) => ["opened", "changes", "closed"].map((type) => ({ type, commit, words: "No" })),
    },
    {
      ends: { status: "merging", checks: [{ passed: true }] },
      events: ({ commit }) => [
        { type: "opened", commit },
        { type: "check", commit, passed: true },
        { type: "merged", commit, from: "fork/pets", number: 999_999 },
      ],
    },
  ];

  it("leave a ticket the same in any order, repeated, and before or after its completion", async () => {
    const project = await withForge(provider);
    let number = 0;
    const orders = LIVES.map((life) => {
      const steps = ["submit", ...life.events({}).keys()];
      const repeats = fc.array(fc.constantFrom(...steps.slice(1)), { maxLength: 3 });
      return repeats.chain((again) =>
        fc.shuffledSubarray([...steps, ...again], { minLength: steps.length + again.length }),
      );
    });
    const endsTheSame = fc.asyncProperty(fc.tuple(...orders), async (chosen) => {
      for (const [index, { events, ends }] of LIVES.entries()) {
        const { submit, deliver, get } = await claimed(project);
        const [commit, updated] = [1, 2].map(() => `${++number}`.padEnd(40, "a"));
        const life = events({ commit, updated }).map((event, step) => ({ number, at: minute(step), ...event }));
        for (const step of chosen[index]) await (step === "submit" ? submit(commit) : deliver(life[step]));
        expect(await get()).toMatchObject({ ...ends, commit, branch: "feat/a", pullRequests: [{ number }] });
      }
    });
    await fc.assert(endsTheSame, { seed: provider.charCodeAt(3), numRuns: 8, endOnFailure: true });
  });
});

describe("a forge", () => {
  it("finds a fork's pull request by its link, made before or after the merge", async () => {
    const project = await withForge();
    for (const number of [1, 2]) {
      const { agent, ticketId, deliver, submit, get } = await claimed(project);
      const steps = [
        () => agent.call("link_pull_request", { ticketId, url: `https://github.com/acme/pets/pull/${number}/files` }),
        () => deliver({ type: "merged", commit: `${number}`.repeat(40), from: "fork/pets", number }),
      ];
      for (const step of number === 1 ? steps : steps.reverse()) await step();
      expect((await submit(OTHER)).ticket).toMatchObject({ status: "done", pullRequests: [{ number }] });
      expect((await get()).mergedCommits).toEqual([MERGE]);
    }
  });

  it("lets no agent claim a merge from before its ticket began", async () => {
    const project = await withForge();
    await project.forge.deliver({ type: "merged", commit: FIRST });
    const { agent, ticketId, submit } = await claimed(project);
    await agent.call("link_pull_request", { ticketId, url: "https://github.com/acme/pets/pull/7" });
    expect((await submit(FIRST)).ticket.status).toBe("merging");
  });

  it("refuses what is unsigned, malformed or too large, and changes nothing", async () => {
    const { forge, submit, get } = await claimed(await withForge());
    await submit(FIRST);
    const [event, payload] = forge.payloadOf({ type: "merged", commit: FIRST });
    const body = JSON.stringify(payload);
    const answers = [
      await forge.post(body, { "x-github-event": event }),
      await forge.send(event, body, "another secret"),
      await forge.send(event, "{ not parsed", "another secret"),
      await forge.send(event, `[${"0,".repeat(MIB)}`, "another secret"),
      await forge.send(event, "{ parsed"),
      await forge.send(event, "null"),
      await forge.send(event, JSON.stringify({ ...payload, pull_request: {} })),
      await forge.send(event, " ".repeat(25 * MIB) + body),
    ];
    expect(answers.map((answer) => answer.body.error.code)).toEqual([
      ...Array(4).fill("unauthorized"),
      ...Array(3).fill("invalid_arguments"),
      "limit_exceeded",
    ]);
    expect([(await get()).status, await forge.deliveries()]).toEqual(["merging", []]);

    expect((await forge.send("constructor", "{}")).body.outcome).toMatch(/^Ignored/);
    const large = JSON.stringify({ ...payload, padding: "é".repeat(2 * MIB) });
    expect((await forge.send(event, `payload=${encodeURIComponent(large)}`)).body.outcome).toBe("#1 is done.");
  });

  it("takes GitLab's Standard Webhooks signature, and no wrong token", async () => {
    const { forge } = await withForge("gitlab");
    const key = Buffer.from(forge.secret.slice("whsec_".length), "base64");
    const signature = `v1,${createHmac("sha256", key).update("msg_1.1772355600.{}").digest("base64")}`;
    const headers = {
      "webhook-id": "msg_1",
      "webhook-timestamp": "1772355600",
      "webhook-signature": `v1,old ${signature}`,
    };
    const post = async (body) => (await forge.post(body, { ...headers, "x-gitlab-event": "Push Hook" })).status;
    expect([await post("{}"), await post("{ }"), (await forge.send("Push Hook", "{}", "no")).status]).toEqual([
      200, 401, 401,
    ]);
  });

  it("is an admin's to make and delete, and its secret is shown once", async () => {
    const { forge, asAdmin, newClient } = await withForge();
    await forge.deliver({ type: "opened", commit: FIRST });
    const { token } = await newClient("ci");
    expect((await service.http(token, "POST", "/api/v1/forges", { provider: "gitea" })).status).toBe(403);
    for (const path of ["forges", `forges/${forge.id}/deliveries`, "events", "export"]) {
      const { status, text } = await asAdmin("GET", `/api/v1/${path}`);
      expect([status, text.includes(forge.secret.slice(6, 30))], path).toEqual([200, false]);
    }
    expect((await asAdmin("GET", "/api/v1/forges")).body.items).toMatchObject([{ id: forge.id, url: forge.url }]);
    await asAdmin("DELETE", `/api/v1/forges/${forge.id}`);
    expect((await forge.send("ping", "{}")).status).toBe(404);
  });
});
