import { describe, expect, it } from "vitest";
import { readServerConfig } from "../src/base/config.js";
import { connect } from "./harness/client.js";
import { useIdentityProvider } from "./harness/identity-provider.js";
import { ping, registeredClient } from "./harness/oauth.js";
import { readyPlan, ticket } from "./harness/plans.js";
import { useService } from "./harness/service.js";

const provider = useIdentityProvider({ SPECYARD_PROJECT_CREATORS: "Lead@example.com, @founders.example" });
const service = useService(provider.variables);
const signIn = (email, options?) => provider.signIn(service.url, email, options);
const add = async ({ asAdmin }, email, role = "write") =>
  (await asAdmin("POST", "/api/v1/members", { email, role })).body;
const projectsOf = async (board) => (await board("GET", "/api/v1/account")).body.person?.projects;
const openStream = (board, { id }) =>
  fetch(`${service.url}/api/v1/events/stream?project=${id}`, { headers: { cookie: board.cookie } });

describe("signing in", () => {
  it("once reaches each of a person's projects with its own role, and no other", async () => {
    const first = await service.newProject();
    const second = await service.newProject();
    const foreign = await service.newProject();
    await add(first, " Ana@Example.com ", "admin");
    const ana = await signIn("ANA@example.com", { returnTo: "/tickets/3?tab=x" });
    expect(ana.landedOn).toBe(`${service.url}/tickets/3?tab=x`);
    await add(second, "ana@example.com", "read");
    expect(await projectsOf(ana)).toMatchObject([
      { id: first.id, role: "admin" },
      { id: second.id, role: "read" },
    ]);
    const create = async ({ id }) =>
      (await ana("POST", `/api/v1/tools/create_specification?project=${id}`, { title: "x" })).status;
    expect([await create(first), await create(second), await create(foreign)]).toEqual([200, 403, 401]);
    expect((await first.asAdmin("GET", "/api/v1/events")).body.items.at(-1)).toMatchObject({
      actor: "ana@example.com",
      via: "board",
    });
  });

  it("knows a person by subject after the first time, whatever becomes of the email", async () => {
    const project = await service.newProject();
    await add(project, "ben@example.com");
    await signIn("ben@example.com", { claims: { sub: "ben" } });
    expect(await projectsOf(await signIn("ben@example.com", { claims: { sub: "the next Ben" } }))).toEqual([]);
    await add(project, "benjamin@example.com", "admin");
    expect(await projectsOf(await signIn("benjamin@example.com", { claims: { sub: "ben" } }))).toMatchObject([
      { role: "write" },
    ]);
  });

  it("takes the email from the user info where the ID token has none", async () => {
    const claims = {
      email: undefined,
      email_verified: undefined,
      userInfo: { email: "cy@example.com", email_verified: true },
    };
    expect((await (await signIn("cy@example.com", { claims }))("GET", "/api/v1/account")).body.person.email).toBe(
      "cy@example.com",
    );
  });

  it.each([
    ["an unverified email", { claims: { email_verified: false } }, "unverified"],
    ["an email that nobody vouches for", { claims: { email_verified: undefined } }, "unverified"],
    ["an email that only lower case makes the member's", { claims: { email: "\u212Aim@example.com" } }, "unverified"],
    ["a wrong nonce", { claims: { nonce: "other" } }, "refused"],
    ["a wrong audience", { claims: { aud: "other" } }, "refused"],
    ["a wrong issuer", { claims: { iss: "https://other.example" } }, "refused"],
    ["an expired ID token", { claims: { exp: 1 } }, "refused"],
    ["a wrong signature", { claims: { forged: true } }, "refused"],
    ["a wrong state", { tamper: ({ url }) => url.searchParams.set("state", "other") }, "refused"],
    ["a browser that did not begin it", { tamper: (callback) => Object.assign(callback, { cookie: "" }) }, "refused"],
  ])("is refused for %s", async (_, options, failure) => {
    const { cookie, landedOn } = await signIn("kim@example.com", options);
    expect([cookie, landedOn]).toEqual(["", `${service.url}/?signInFailure=${failure}`]);
  });

  it.each(["//other.example", "https://other.example", "/\\other.example"])(
    "does not return to %s",
    async (returnTo) => {
      expect((await signIn("kim@example.com", { returnTo })).landedOn).toBe(`${service.url}/`);
    },
  );

  it("needs all three variables, and https", () => {
    expect(() => readServerConfig({ SPECYARD_OIDC_CLIENT_ID: "a" })).toThrow("Set all of");
    expect(() => readServerConfig({ ...provider.variables, SPECYARD_OIDC_ISSUER: "http://localhost.example" })).toThrow(
      "must be https",
    );
  });
});

describe("a member", () => {
  it("has agents that get their tickets, under their name beside the agent's own", async () => {
    const project = await service.newProject();
    const client = await registeredClient(service.url);
    const { ids } = await readyPlan(project.agent, [ticket("a", { assignee: "Dee@example.com" })]);
    const agents = {};
    for (const name of ["dee", "eli"]) {
      await add(project, `${name}@example.com`);
      agents[name] = await connect(
        service.url,
        (await client.connect(await signIn(`${name}@example.com`))).access_token,
      );
    }
    expect((await agents.eli.call("start_work_session", { agent: "dee@example.com" })).ticket).toBeFalsy();
    expect((await agents.dee.call("start_work_session", { agent: "laptop" })).ticket.id).toBe(ids.a);
    expect(
      (await project.asAdmin("GET", "/api/v1/events")).body.items.find(({ type }) => type === "ticket.claimed"),
    ).toMatchObject({
      actor: "dee@example.com",
      via: "client: Cursor",
      data: { agent: "laptop" },
    });
    const { items } = await project.agent.call("get_report", { type: "activity", limit: 100 });
    expect(items.find(({ type }) => type === "member.added").summary).toBe("A member was added");
  });

  it("who is removed loses that project's sign-in, clients, streams and waiting claims, and keeps the others", async () => {
    const project = await service.newProject();
    const kept = await service.newProject();
    const client = await registeredClient(service.url);
    const [{ id }] = [await add(project, "fay@example.com"), await add(kept, "fay@example.com")];
    const fay = await signIn("fay@example.com");
    const granted = await client.connect(fay, { project: project.id });
    const waiting = (await connect(service.url, granted.access_token)).attempt("start_work_session", {
      waitSeconds: 25,
    });
    const stream = await openStream(fay, project);

    await project.asAdmin("DELETE", `/api/v1/members/${id}`);
    expect(await stream.text()).not.toContain("member.removed");
    expect((await waiting).error.code).toBe("unauthorized");
    const tries = [
      await fay("GET", `/api/v1/project?project=${project.id}`),
      await ping(service.url, granted.access_token),
      await client.refresh(granted.refresh_token),
      await fay("GET", `/api/v1/project?project=${kept.id}`),
    ];
    expect(tries.map(({ status }) => status)).toEqual([401, 401, 400, 200]);
    expect(await projectsOf(await signIn("fay@example.com"))).toMatchObject([{ id: kept.id }]);
  });

  it("who signs out ends that browser's streams, and one who is demoted takes their clients along", async () => {
    const project = await service.newProject();
    const client = await registeredClient(service.url);
    const { id } = await add(project, "gus@example.com");
    const gus = await signIn("gus@example.com");
    const agent = await connect(service.url, (await client.connect(gus)).access_token);
    const stream = await openStream(gus, project);
    await gus("DELETE", "/api/v1/session");
    await stream.text();
    expect(await projectsOf(gus)).toBeUndefined();
    await agent.call("create_specification", { title: "Still connected" });
    await project.asAdmin("PATCH", `/api/v1/members/${id}`, { role: "read" });
    expect((await agent.refusal("create_specification", { title: "No more" })).code).toBe("forbidden");
  });

  it("is added once, by an admin, and the last admin goes with a warning", async () => {
    const project = await service.newProject();
    const hal = await add(project, "hal@example.com", "admin");
    const ivy = await add(project, "ivy@example.com", "admin");
    expect((await add(project, "HAL@example.com")).error.code).toBe("conflict");
    expect((await add(project, "Hal <hal@example.com>")).error.message).toContain("one email address");
    expect((await service.http(project.tokens.write, "GET", "/api/v1/members")).status).toBe(403);
    const warningOf = async (...request) => (await project.asAdmin(...request)).body.warning;
    expect(await warningOf("DELETE", `/api/v1/members/${hal.id}`)).toBeUndefined();
    expect(await warningOf("PATCH", `/api/v1/members/${ivy.id}`, { role: "read" })).toContain("last admin");
    const { token } = (await project.asAdmin("GET", "/api/v1/session")).body;
    expect(await warningOf("DELETE", `/api/v1/tokens/${token.id}`)).toContain("no admin now");
  });
});

it("lets only the people and domains that the operator names create projects", async () => {
  const create = async (board) => (await board("POST", "/api/v1/account/projects", { name: "New" })).status;
  const emails = ["lead@example.com", "jo@founders.example", "jo@example.com", "jo@cofounders.example"];
  const boards = [];
  for (const email of emails) boards.push(await signIn(email));
  expect(await Promise.all(boards.map(create))).toEqual([201, 201, 403, 403]);
  expect(await projectsOf(boards[0])).toMatchObject([{ name: "New", role: "admin" }]);
  expect((await service.http(undefined, "POST", "/api/v1/account/projects", { name: "New" })).status).toBe(401);
});

it("makes one project of requests that carry the same idempotency key", async () => {
  const board = await signIn("twice@founders.example");
  const create = () => board("POST", "/api/v1/account/projects?idempotencyKey=0123456789abcdef", { name: "Once" });
  const [first, second] = await Promise.all([create(), create()]);
  expect([first.status, second.body]).toEqual([201, first.body]);
  expect(await projectsOf(board)).toMatchObject([{ name: "Once" }]);
});
