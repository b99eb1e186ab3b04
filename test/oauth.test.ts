import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { connect, http, REVOKED_WITHIN_MS } from "./harness/client.js";
import { eventually } from "./harness/eventually.js";
import { ping, REDIRECT, registeredClient, signInWithToken } from "./harness/oauth.js";
import { readyPlan, ticket } from "./harness/plans.js";
import { startInProcess, useService } from "./harness/service.js";
import { freshEnvironment } from "./harness/storage.js";

const service = useService();
const statusWith = async ({ access_token }) => (await ping(service.url, access_token)).status;
const INVALID_GRANT = { status: 400, body: { error: "invalid_grant" } };
const age = (project, column, by) =>
  service.database.run(
    `update connection_secrets set ${column} = ${column} - interval '${by}' where project_id = '${project.id}'`,
  );

let client;
beforeAll(async () => {
  client = await registeredClient(service.url);
});

async function signedIn() {
  const project = await service.newProject();
  return { project, board: await signInWithToken(service.url, project.tokens.admin) };
}

/** As a client would that knows the server by the name localhost. */
async function asLocalhost(method, path, headers = {}, body?) {
  const host = `localhost:${new URL(service.url).port}`;
  const [response] = await once(
    request(service.url + path, { method, headers: { host, ...headers } }).end(body),
    "response",
  );
  return { status: response.statusCode, body: await json(response), origin: `http://${host}` };
}

it("leads from the 401 to the endpoints, under the name that the client used", async () => {
  const challenge = (await ping(service.url)).headers.get("www-authenticate");
  expect(challenge).toBe(
    `Bearer resource_metadata="${service.url}/.well-known/oauth-protected-resource/mcp", scope="write"`,
  );
  const { body, origin } = await asLocalhost("GET", "/.well-known/oauth-protected-resource/mcp");
  expect(body).toMatchObject({ resource: `${origin}/mcp`, authorization_servers: [origin] });
  expect((await asLocalhost("GET", "/.well-known/oauth-protected-resource")).body).toEqual(body);
  const page = await service.http(undefined, "GET", `/oauth/authorize?${client.query()}`);
  expect([page.status, page.headers.get("content-type")]).toEqual([200, "text/html; charset=utf-8"]);
  expect((await asLocalhost("GET", "/.well-known/oauth-authorization-server")).body).toMatchObject({
    issuer: origin,
    code_challenge_methods_supported: ["S256"],
    token_endpoint_auth_methods_supported: ["none"],
  });
});

describe("a consent", () => {
  it("gives the client write at most, in that project alone, and the log says through what it acts", async () => {
    const { project, board } = await signedIn();
    const other = await service.newProject();
    const { ids } = await readyPlan(other.agent, [ticket("a")]);
    const back = await client.consent(board, {
      scope: "admin offline_access",
      resource: `${service.url}/mcp?toolsets=backlog`,
    });
    expect(back).toEqual({ code: expect.any(String), state: "a state", iss: service.url });
    const { body, headers } = await client.redeem(back.code);
    expect([body.scope, headers.get("cache-control")]).toEqual(["write", "no-store"]);

    const agent = await connect(service.url, body.access_token);
    await agent.call("create_specification", { title: "Mine" });
    expect((await agent.refusal("workspace", { operation: "prune" })).code).toBe("forbidden");
    expect((await agent.refusal("get", { type: "ticket", id: ids.a })).code).toBe("not_found");
    expect((await project.asAdmin("GET", "/api/v1/events")).body.items).toMatchObject([
      { type: "client.connected", actor: "admin", via: "board" },
      { type: "specification.created", actor: "admin", via: "client: Cursor" },
    ]);
    expect((await project.asAdmin("GET", "/api/v1/connections")).body.items).toMatchObject([
      { clientName: "Cursor", actsFor: "admin", returnsTo: "cursor://test", lastUsedAt: expect.any(String) },
    ]);
    expect((await client.consent(board, { project: other.id })).error.code).toBe("unauthorized");
  });

  it("gives only read when that is asked for, or is all that the one who agrees has", async () => {
    const { project, board } = await signedIn();
    const reader = await signInWithToken(service.url, (await project.newClient("read")).token);
    for (const { scope, access_token } of [
      await client.connect(board, { scope: "read" }),
      await client.connect(reader),
    ]) {
      const { code } = await (await connect(service.url, access_token)).refusal("create_specification", {
        title: "No",
      });
      expect([scope, code]).toEqual(["read", "forbidden"]);
    }
    const [admins, own] = (await board("GET", "/api/v1/connections")).body.items;
    expect((await reader("GET", "/api/v1/connections")).body.items).toEqual([own]);
    expect((await reader("DELETE", `/api/v1/connections/${admins.id}`)).status).toBe(404);
    expect((await reader("DELETE", `/api/v1/connections/${own.id}`)).status).toBe(200);
  });

  it("is refused to the client for a denial or a faulty request", async () => {
    const { board } = await signedIn();
    for (const [changes, error] of [
      [{ allow: false }, "access_denied"],
      [{ code_challenge: undefined }, "invalid_request"],
      [{ code_challenge: "short" }, "invalid_request"],
      [{ code_challenge_method: "plain" }, "invalid_request"],
      [{ code_challenge_method: undefined }, "invalid_request"],
      [{ response_type: "token" }, "unsupported_response_type"],
      [{ resource: "https://other.example/mcp" }, "invalid_target"],
      [{ resource: `${service.url}/api/v1` }, "invalid_target"],
    ]) {
      expect(await client.consent(board, changes)).toMatchObject({ error, state: "a state", iss: service.url });
    }
    expect((await board("GET", "/api/v1/connections")).body.items).toEqual([]);
  });

  it("sends the browser nowhere for an unknown client or redirect", async () => {
    const { board } = await signedIn();
    for (const changes of [{ redirect_uri: `${REDIRECT}/more` }, { client_id: "cli_unknown" }, { client_id: "\0" }]) {
      expect((await client.consent(board, changes)).error.code).toBe("invalid_arguments");
    }
    const { error } = await client.consent(board, { client_id: `${service.url.replace("http", "https")}/client.json` });
    expect(error.message).toContain("not a public address");
  });

  it("comes only from the board: not from another origin, and not with a bare token", async () => {
    const { project, board } = await signedIn();
    const answer = ["POST", "/api/v1/consent", { query: client.query(), allow: true }];
    const tries = [
      await board(...answer, { origin: "http://127.0.0.1:1" }),
      await service.http(undefined, ...answer, { cookie: board.cookie }),
      await project.asAdmin(...answer),
      await service.http(undefined, ...answer),
    ];
    expect(tries.map(({ status }) => status)).toEqual([403, 403, 403, 401]);
  });
});

describe("a code", () => {
  it("is refused with a wrong verifier, redirect, audience or client, and once it is old", async () => {
    const { project, board } = await signedIn();
    const stranger = await registeredClient(service.url);
    for (const [changes, error] of [
      [{ code_verifier: "x".repeat(43) }, "invalid_grant"],
      [{ code_verifier: undefined }, "invalid_grant"],
      [{ redirect_uri: "cursor://test/other" }, "invalid_request"],
      [{ resource: "https://other.example/mcp" }, "invalid_target"],
      [{ client_id: stranger.id }, "invalid_grant"],
      [{ client_id: "cli_unknown" }, "invalid_client"],
      [{ grant_type: "client_credentials", client_secret: "x" }, "unauthorized_client"],
    ]) {
      expect(await client.redeem((await client.consent(board)).code, changes)).toMatchObject({
        status: 400,
        body: { error },
      });
    }
    const guessed = await client.consent(board);
    const old = await client.consent(board);
    await client.redeem(guessed.code, { code_verifier: "x".repeat(43) });
    expect(await client.redeem(guessed.code)).toMatchObject(INVALID_GRANT);
    await age(project, "expires_at", "5 minutes");
    expect(await client.redeem(old.code)).toMatchObject(INVALID_GRANT);
  });

  it("used twice is refused, and takes back what it gave", async () => {
    const { code } = await client.consent((await signedIn()).board);
    const { body } = await client.redeem(code);
    expect(await client.redeem(code)).toMatchObject(INVALID_GRANT);
    expect(await statusWith(body)).toBe(401);
  });
});

describe("a refresh token", () => {
  it("works once, even when sent many times at once, and a later replay ends the connection", async () => {
    const { project, board } = await signedIn();
    const first = await client.connect(board);
    const answers = await Promise.all(Array.from({ length: 5 }, () => client.refresh(first.refresh_token)));
    expect(answers.map(({ body }) => body.error ?? "granted").sort()).toEqual([
      "granted",
      ...Array(4).fill("invalid_grant"),
    ]);
    const second = answers.find(({ status }) => status === 200).body;
    expect(await statusWith(second)).toBe(200);

    await age(project, "used_at", "31 seconds");
    expect(await client.refresh(first.refresh_token)).toMatchObject(INVALID_GRANT);
    await setTimeout(REVOKED_WITHIN_MS);
    expect(await statusWith(second)).toBe(401);
    expect(await client.refresh(second.refresh_token)).toMatchObject(INVALID_GRANT);
    expect((await project.asAdmin("GET", "/api/v1/events")).text).toContain("used twice");
  });

  it("is no access token, and an access token works only at the MCP address that it is for", async () => {
    const { access_token, refresh_token } = await client.connect((await signedIn()).board);
    const tries = [
      await ping(service.url, refresh_token),
      await service.http(access_token, "GET", "/api/v1/project"),
      await service.http(access_token, "POST", "/api/v1/session"),
      await service.http(undefined, "POST", `/mcp/${access_token}`, {}),
      await asLocalhost("POST", "/mcp", { authorization: `Bearer ${access_token}` }),
    ];
    expect(tries.map(({ status }) => status)).toEqual(Array(5).fill(401));
    expect(await client.refresh(access_token)).toMatchObject(INVALID_GRANT);
    expect(await statusWith({ access_token })).toBe(200);
  });

  it("is refused at another address of the server, and stays good at its own", async () => {
    const { refresh_token } = await client.connect((await signedIn()).board);
    const form = new URLSearchParams({ grant_type: "refresh_token", client_id: client.id, refresh_token });
    const headers = { "content-type": "application/x-www-form-urlencoded" };
    expect(await asLocalhost("POST", "/oauth/token", headers, String(form))).toMatchObject(INVALID_GRANT);
    expect((await client.refresh(refresh_token)).status).toBe(200);
  });

  it("cannot be given back by another client", async () => {
    const { refresh_token } = await client.connect((await signedIn()).board);
    const other = await registeredClient(service.url);
    expect(await other.post("/oauth/revoke", { token: refresh_token })).toMatchObject(INVALID_GRANT);
    expect((await client.refresh(refresh_token)).status).toBe(200);
  });
});

it("ends a connection that an admin revokes, whose token goes or expires, or that signs out", async () => {
  const project = await service.newProject();
  for (const end of [
    async () =>
      project.asAdmin(
        "DELETE",
        `/api/v1/connections/${(await project.asAdmin("GET", "/api/v1/connections")).body.items[0].id}`,
      ),
    async () => {
      const listed = (await project.asAdmin("GET", "/api/v1/tokens")).body.items.at(-1);
      expect(listed).toMatchObject({ kind: "client", name: "Cursor, for ana", role: "write" });
      await project.asAdmin("DELETE", `/api/v1/tokens/${listed.id}`);
    },
    (id) => project.asAdmin("DELETE", `/api/v1/tokens/${id}`),
    (id) => service.database.run(`update tokens set expires_at = now() - interval '1 second' where id = '${id}'`),
    (_, token) => client.post("/oauth/revoke", { token }),
  ]) {
    const { id, token } = (await project.asAdmin("POST", "/api/v1/tokens", { name: "ana", role: "write" })).body;
    const granted = await client.connect(await signInWithToken(service.url, token));
    expect(await statusWith(granted)).toBe(200);
    await end(id, granted.refresh_token);
    await eventually(() => statusWith(granted), { timeout: 10_000 }).toBe(401);
    expect(await client.refresh(granted.refresh_token)).toMatchObject(INVALID_GRANT);
  }
});

it("hands an agent that came by URL no upload command, since that takes a token", async () => {
  const { board } = await signedIn();
  const agent = await connect(service.url, (await client.connect(board)).access_token);
  const contracts = [{ path: "openapi.json", role: "changes" }];
  const { howToPropose } = await agent.call("ticket", { operation: "create", title: "A", contracts, claim: true });
  expect(howToPropose.map(Object.keys)).toEqual([["path", "read", "smallFile"]]);
});

it("checks, limits and cleans up open registration", async () => {
  const environment = await freshEnvironment();
  let server = await startInProcess(environment);
  onTestFinished(() => server.close());
  const register = (metadata) =>
    http(server.url, undefined, "POST", "/oauth/register", { redirect_uris: [REDIRECT], ...metadata });
  const count = async () =>
    (await server.database.asOwner((db) => db.execute("select count(*)::int from oauth_clients"))).rows[0].count;
  expect((await register({ redirect_uris: ["javascript:alert(1)"] })).body.error).toBe("invalid_redirect_uri");
  await server.database.run("insert into oauth_clients (id, name) select n, '' from generate_series(1, 5000) n");
  const { body } = await register({
    client_name: "Cur\u202Esor\n\0",
    token_endpoint_auth_method: "client_secret_post",
  });
  expect([body.client_name, body.token_endpoint_auth_method, await count()]).toEqual(["Cur sor", "none", 5000]);
  const statuses = await Promise.all(
    Array.from({ length: 29 }, async () => (await register({ client_name: 1 })).status),
  );
  expect(statuses.sort()).toEqual([...Array(28).fill(400), 429]);

  await server.database.run(`update oauth_clients set created_at = now() - interval '25 hours',
    used_at = case id when '${body.client_id}' then now() end`);
  await server.close();
  server = await startInProcess(environment);
  await eventually(count, { timeout: 30_000 }).toBe(1);
});
