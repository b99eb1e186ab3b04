import { once } from "node:events";
import { request } from "node:http";
import { setTimeout } from "node:timers/promises";
import { expect, it } from "vitest";
import { REVOKED_WITHIN_MS } from "./harness/client.js";
import { useService } from "./harness/service.js";

const service = useService();
const sessionWith = (cookie) => service.http(undefined, "GET", "/api/v1/session", undefined, cookie && { cookie });
const signIn = async (token) =>
  (await service.http(token, "POST", "/api/v1/session")).headers.get("set-cookie").split(";")[0];

it("gives its cookie a name of its own for each port, and still takes the name of release 1.0", async () => {
  const { tokens } = await service.newProject();
  const [name, value] = (await signIn(tokens.admin)).split("=");
  const headers = { host: "127.0.0.1:1", authorization: `Bearer ${tokens.admin}` };
  const [forwarded] = await once(
    request(`${service.url}/api/v1/session`, { method: "POST", headers }).end(),
    "response",
  );
  const [otherName, otherValue] = forwarded.resume().headers["set-cookie"][0].split(/[=;]/);
  expect(otherName).not.toBe(name);
  expect((await sessionWith(`${otherName}=${otherValue}`)).status).toBe(401);
  expect((await sessionWith(`specyard=${value}`)).status).toBe(200);
});

it("shows only an admin which tokens were made and revoked", async () => {
  const { asAdmin, newClient } = await service.newProject();
  const reader = await newClient("read");
  const { id } = (await asAdmin("POST", "/api/v1/tokens", { name: "payroll", role: "write" })).body;
  await asAdmin("DELETE", `/api/v1/tokens/${id}`);
  const { body } = await service.http(reader.token, "GET", "/api/v1/events");
  expect(body.items.map(({ type }) => type)).toEqual(["token.created", "token.created", "token.revoked"]);
  expect(JSON.stringify([body, await reader.call("get_report", { type: "activity" })])).not.toContain("payroll");
  expect((await asAdmin("GET", "/api/v1/events")).text).toContain("payroll");
});

it("tells a visitor or a revoked page that it is signed out, however often its address has failed", async () => {
  const { asAdmin } = await service.newProject();
  const { id, token } = (await asAdmin("POST", "/api/v1/tokens", { name: "guest", role: "read" })).body;
  const cookie = await signIn(token);
  await asAdmin("DELETE", `/api/v1/tokens/${id}`);
  const wrong = () => service.http("spy_wrong", "GET", "/api/v1/session");
  await Promise.all(Array.from({ length: 30 }, wrong));
  expect([await wrong(), await sessionWith(), await sessionWith(cookie)].map(({ status }) => status)).toEqual([
    429, 401, 401,
  ]);
});

it("shows when a token was last used, and ends it and its cookie when it expires", async () => {
  const { asAdmin } = await service.newProject();
  const make = async (expiresAt) =>
    (await asAdmin("POST", "/api/v1/tokens", { name: "intern", role: "read", expiresAt })).body;
  expect((await make("2020-01-01")).error.message).toContain("has passed");
  const { id, token } = await make("2999-01-01");
  const listed = async () => (await asAdmin("GET", "/api/v1/tokens")).body.items.at(-1);
  expect(await listed()).not.toHaveProperty("lastUsedAt");
  const cookie = await signIn(token);
  expect(await listed()).toMatchObject({ expiresAt: "2999-01-01T00:00:00.000Z", lastUsedAt: expect.any(String) });
  await service.database.run(`update tokens set expires_at = now() - interval '1 second' where id = '${id}'`);
  expect((await sessionWith(cookie)).status).toBe(401);
  await setTimeout(REVOKED_WITHIN_MS);
  expect((await service.http(token, "GET", "/api/v1/project")).status).not.toBe(200);
});

it("takes members before there is a provider, and warns that they cannot sign in yet", async () => {
  const { asAdmin } = await service.newProject();
  const added = await asAdmin("POST", "/api/v1/members", { email: "ana@example.com", role: "write" });
  expect(added).toMatchObject({ status: 201, body: { warning: expect.stringContaining("SPECYARD_OIDC_ISSUER") } });
});
