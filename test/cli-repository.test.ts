import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { parseRepositoryFile } from "../src/cli/repository-file.js";
import { repositorySettings } from "../src/cli/repository-settings.js";
import { shell } from "./harness/command.js";
import { claimedChange, path } from "./harness/contracts.js";
import { breaking, compatible, petsApi } from "./harness/documents.js";
import { EVIDENCE, finish, readyPlan, statusOf, ticket } from "./harness/plans.js";
import { newRepository } from "./harness/repository.js";
import { useService } from "./harness/service.js";

const service = useService();
const SETTINGS = `repository: acme/pets\ndocuments: [${path}]\n`;
const commandsIn = ({ folder }, token?) =>
  shell({ SPECYARD_URL: service.url, ...(token && { SPECYARD_TOKEN: token }) }, folder);

describe("specyard.yaml", () => {
  const read = (text) => repositorySettings(parseRepositoryFile(Buffer.from(text), "specyard.yaml"));

  it("is read as people write it", () => {
    expect(
      read("\uFEFFrepository: a/b\r\ndocuments:\r\n- ./api\\a.yaml\r\n- api/a.yaml\r\nprefix: orders\r\n"),
    ).toEqual({
      repository: "a/b",
      documents: ["api/a.yaml"],
      prefix: "orders/",
    });
    expect(read("documents: a.yaml\nprefix:")).toEqual({ documents: ["a.yaml"], prefix: "" });
  });

  it("is refused where a no-break space stands for an ordinary one", () => {
    expect(() => read("prefix: a\ndocuments:\n-\u00a0a.yaml")).toThrow(/line 3: This has a no-break space/);
    expect(() => read("prefix:\u00a0a\nrepository: b")).toThrow(/line 1: This has a no-break space/);
  });

  it.each(["repository: [a]", "documents: [../a.yaml]", "documents: [api/*.yaml]", "prefix: /a"])(
    "is refused with its line for %s",
    (line) => expect(() => read(`# A comment\n${line}`)).toThrow(/^specyard.yaml, line 2: \w+ must/),
  );
});

describe("specyard init", () => {
  it("names the repository by its remote, lists whole documents, and keeps what a person wrote", async () => {
    const repository = await newRepository({
      "api/openapi.json": petsApi({ $ref: "pet.json" }),
      "api/pet.json": '{"type": "object"}',
      "api/broken.yaml": "openapi: [",
      "test/sample.json": petsApi(),
      "package.json": '{"type": "module"}',
    });
    await repository.git("remote", "add", "origin", "https://me:secret@git.example.com:8443/acme/team/pets.git/");
    const commands = commandsIn({ folder: join(repository.folder, "api") });
    const written = () => readFile(join(repository.folder, "specyard.yaml"), "utf8");
    expect(await commands.text("init")).toMatch(/Passed over.*broken.yaml.*fetch-depth: 0.*GIT_DEPTH: 0/s);
    expect(await written()).toBe("repository: acme/team/pets\ndocuments:\n  - api/openapi.json\n");

    await repository.git("remote", "set-url", "origin", "git@example.com:acme/pets.git");
    await repository.write({ "specyard.yaml": "# Ours\ndocuments: [other.yaml] # only this\n" });
    const { unlisted, gitlab } = await commands.json("init");
    expect([unlisted, Object.keys(parse(gitlab))]).toEqual([["api/openapi.json"], ["specyard-check", "specyard-sync"]]);
    expect(await written()).toMatch(/^# Ours\n.*other.yaml.* # only this\nrepository: acme\/pets\n$/);
    expect((await commands.json("init")).written).toBe(false);
  });
});

describe("specyard sync", () => {
  it("reports what is merged in this repository, frees dependents, and uploads what is committed", async () => {
    const { agent, newClient, tokens } = await service.newProject({ mergeGate: true });
    const tickets = [ticket("a"), ticket("b", { dependsOn: ["a"] }), ticket("far", { repository: "acme/other" })];
    const { ids } = await readyPlan(agent, tickets);
    const repository = await newRepository({ "specyard.yaml": `${SETTINGS}prefix: pets/\n`, [path]: petsApi() });
    const files = { [path]: petsApi({ $ref: "pet.json" }), "pet.json": '{"type": "object"}' };
    const commit = await repository.commitOn("work", files, "Work\n\nSpecyard-Ticket: #1");
    for (const id of [ids.a, ids.far]) await finish(agent, id, { branch: "work", commit });
    const { token } = await newClient("ci");
    const commands = commandsIn(repository, token);

    await repository.git("switch", "work");
    expect(await commands.error("sync")).toMatch(/HEAD is not on main/);
    await repository.git("switch", "main");
    await repository.squash("work", "Work\n\nSpecyard-Ticket: #1");
    expect(await commandsIn(await repository.clone("--depth=1"), token).error("sync")).toMatch(/git fetch --unshallow/);
    expect(await commandsIn(repository, tokens.write).error("sync")).toMatch(/role ci/);
    expect(await statusOf(agent, ids.b)).toBe("pending");

    await repository.write({ "pet.json": "not committed" });
    expect(await commands.text("sync")).toMatch(/^#1 Ticket a is done: merged as \w{7}.* frees #2.\nMade revision 1/);
    expect([await statusOf(agent, ids.b), await statusOf(agent, ids.far)]).toEqual(["ready", "merging"]);
    expect((await agent.call("workspace", { operation: "get", path: "pets/pet.json" })).content).toBe(
      files["pet.json"],
    );

    // No ticket has named the document, and it is guarded all the same.
    const { items } = await agent.call("workspace", { operation: "list" });
    expect(items).toContainEqual(expect.objectContaining({ path: `pets/${path}`, guarded: true }));

    await repository.git("restore", ".");
    await agent.call("ticket", { operation: "reopen", ticketId: ids.a, reason: "A bug" });
    await finish(agent, ids.a, { branch: "work", commit: await repository.commitOn("work", { fix: "x" }) });
    expect(await commands.json("sync")).toMatchObject({ merged: [], waiting: [{ ticketNumber: 1 }], changed: [] });

    await repository.commitOn("main", { [path]: JSON.stringify({ ...JSON.parse(petsApi()), paths: {} }) });
    await repository.git("switch", "main");
    expect(await commands.text("sync")).toMatch(/breaks its clients, and no admin approved.*specyard status\.\n$/);

    await repository.git("switch", "--detach", "HEAD^");
    expect(await commands.text("sync")).toMatch(/main has moved on/);
  });
});

describe("specyard check", () => {
  it("passes a break only where an admin approved that very change for the branch's ticket", async () => {
    const { agent, ticketId, propose, approve, newClient } = await claimedChange(service);
    const repository = await newRepository({ "specyard.yaml": SETTINGS, [path]: petsApi() });
    const commands = commandsIn(repository, (await newClient("read")).token);
    const check = (...more) => commands.run("check", "--base", "main", ...more);
    await repository.commitOn("work", { [path]: breaking() }, "Work\n\nSpecyard-Ticket: #1");
    await repository.git("switch", "work");
    await propose(breaking());
    expect(await check()).toMatchObject({ code: 1, stdout: expect.stringMatching(/Failed: 1 change/) });
    await approve();
    expect(await check()).toMatchObject({ code: 0, stdout: expect.stringMatching(/Approved for #1 by admin: Agreed/) });

    await agent.call("complete_work_session", { ticketId, ...EVIDENCE, awaitMerge: true, branch: "work", commit: "a" });
    expect([(await check()).code, (await check("--branch", "another")).code]).toEqual([0, 1]);
    await repository.commit({ [path]: JSON.stringify({ ...JSON.parse(breaking()), paths: {} }) });
    expect((await check()).code).toBe(1);
  });

  it("takes the policy and the list from the base, and compares with the merge base", async () => {
    const repository = await newRepository({ "specyard.yaml": SETTINGS, [path]: petsApi() });
    const check = () => commandsIn(repository).run("check", "--base", "main");
    const lenient = `${SETTINGS}policy: {exclude: ["/**"]}\n`;
    await repository.git("branch", "work");
    await repository.commit({ [path]: compatible() });
    await repository.git("switch", "work");
    expect((await check()).code).toBe(0);
    await repository.commit({ [path]: null, "specyard.yaml": "documents: []" });
    expect(await check()).toMatchObject({ code: 1, stdout: expect.stringMatching(/whole document.*not set/s) });
    await repository.commit({ [path]: breaking(), "specyard.yaml": lenient });
    expect((await check()).code).toBe(1);

    const shallow = await repository.clone("--depth=1", "--no-single-branch");
    expect(await commandsIn(shallow).error("check", "--base", "origin/main")).toMatch(/git fetch --unshallow/);
    await repository.commitOn("main", { "specyard.yaml": lenient });
    await repository.git("switch", "work");
    expect((await check()).code).toBe(0);
  });
});
