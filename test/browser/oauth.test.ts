// The SDK's two clients, each given nothing but the URL.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import * as modern from "@modelcontextprotocol/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect, onTestFinished, test } from "vitest";
import { newProject } from "../harness/client.js";
import { receiver } from "../harness/loopback.js";
import { registeredClient, signInWithToken } from "../harness/oauth.js";
import { EVIDENCE, readyPlan, ticket } from "../harness/plans.js";
import { spawnServer } from "../harness/process.js";
import { freshEnvironment, scratchFolder } from "../harness/storage.js";
import { button, confirm, lacks, overflows, region, seriousFaults, shows, useBoard } from "./browser.js";

const { service, open } = useBoard();
const SDKS = { "1.x": { Client, StreamableHTTPClientTransport }, "2.x": modern };
const NAME = "<img src=x onerror=alert(1)> Editor";

/** A tab that may leave the board's origin. */
async function newTab() {
  const page = await (await open()).context().newPage();
  onTestFinished(() => page.close());
  return page;
}

/** What an editor does around the SDK: it keeps what it is given, opens a browser, and listens on loopback. */
async function editorWith(sdk, url, page, clientMetadataUrl?) {
  const callback = await receiver();
  const kept = {};
  const redirectUrl = `${callback.url}/callback`;
  const keep = (name) => (value) => void Object.assign(kept, { [name]: value });
  const authProvider = {
    redirectUrl,
    clientMetadataUrl,
    clientMetadata: { client_name: NAME, redirect_uris: [redirectUrl] },
    clientInformation: () => kept.client,
    saveClientInformation: keep("client"),
    tokens: () => kept.tokens,
    saveTokens: keep("tokens"),
    invalidateCredentials: () => keep("tokens")(),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: keep("verifier"),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: keep("discovery"),
    redirectToAuthorization: (address) => page.goto(address.href),
  };
  const newTransport = () => new sdk.StreamableHTTPClientTransport(new URL(url), { authProvider });
  const newClient = () => new sdk.Client({ name: "test", version: "1" });
  const first = newTransport();
  await expect(newClient().connect(first)).rejects.toThrow(/unauthorized/i);

  async function finish() {
    await page.waitForURL(`${redirectUrl}?*`);
    const { searchParams } = new URL(page.url());
    await first.finishAuth(sdk === modern ? searchParams : searchParams.get("code"));
    const client = newClient();
    await client.connect(newTransport());
    onTestFinished(() => client.close());
    return async (name, args = {}) => {
      const { isError, content } = await client.callTool({ name, arguments: args });
      if (isError) throw new Error(content[0].text);
      return JSON.parse(content[0].text);
    };
  }
  return { kept, finish, host: new URL(callback.url).host };
}

async function signIn(page, token) {
  await page.getByLabel("Project token").fill(token);
  await button(page, "Sign in").click();
}

test.each(Object.keys(SDKS))(
  "the %s client connects, keeps its claim over a refresh, and is revoked",
  async (version) => {
    const project = await service.newProject();
    const page = await newTab();
    const { ids } = await readyPlan(project.agent, [ticket("a")]);
    const editor = await editorWith(SDKS[version], `${service.url}/mcp?toolsets=backlog`, page);
    await signIn(page, project.tokens.admin);
    for (const text of [NAME, "not verified", editor.host]) await shows(page.locator("main"), text);
    await page.setViewportSize({ width: 360, height: 700 });
    expect([await seriousFaults(page), await overflows(page)]).toEqual([[], false]);
    await button(page, "Allow").click();
    const call = await editor.finish();

    const { sessionId } = await call("start_work_session");
    const before = editor.kept.tokens;
    await service.database.run(
      "update connection_secrets set expires_at = now() - interval '1 second' where kind = 'access'",
    );
    await expect
      .poll(async () => {
        await call("action_work_session", { ticketId: ids.a, sessionId });
        return editor.kept.tokens.refresh_token;
      })
      .not.toBe(before.refresh_token);
    await call("complete_work_session", { ticketId: ids.a, sessionId, ...EVIDENCE });
    expect((await call("get", { type: "ticket", id: ids.a })).status).toBe("done");

    const board = await open(project.tokens.admin, "/settings/access");
    const clients = region(board, "Connected clients");
    await shows(clients, `${NAME}, for admin`);
    await button(clients, "Revoke").click();
    await confirm(board, "Revoke");
    await lacks(clients, NAME);
    await expect(call("get", { type: "project" })).rejects.toThrow(/unauthorized/i);
    await button(page, "Deny").click();
    await page.waitForURL(/error=access_denied/);
  },
);

test("a client is known by its metadata document, which must name its own address", async () => {
  const folder = await scratchFolder();
  const key = join(folder, "key.pem");
  const cert = join(folder, "cert.pem");
  const making =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...making.split(" "), "-keyout", key, "-out", cert], { stdio: "ignore" });
  const site = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, ({ url }, response) => {
    const document = {
      client_id: `${origin}/client.json`,
      client_name: "Documented",
      redirect_uris: ["http://127.0.0.1/callback"],
    };
    if (url === "/moved.json") response.writeHead(302, { location: document.client_id });
    response.end({ "/large.json": " ".repeat(20_000), "/page.json": "<html>" }[url] ?? JSON.stringify(document));
  }).listen(0, "127.0.0.1");
  await once(site, "listening");
  onTestFinished(() => site.close().closeAllConnections());
  const origin = `https://127.0.0.1:${site.address().port}`;
  const server = await spawnServer({
    ...(await freshEnvironment()),
    SPECYARD_OUTBOUND_ALLOW: "127.0.0.1",
    NODE_EXTRA_CA_CERTS: cert,
  });
  onTestFinished(() => server.stop());
  const project = await newProject(server.url);
  const page = await newTab();

  const editor = await editorWith(modern, `${server.url}/mcp`, page, `${origin}/client.json`);
  await signIn(page, project.tokens.write);
  for (const text of ["Documented", new URL(origin).host]) await shows(page.locator("main"), text);
  await button(page, "Allow").click();
  expect((await (await editor.finish())("get", { type: "project" })).id).toBe(project.id);

  const board = await signInWithToken(server.url, project.tokens.write);
  const { consent } = await registeredClient(server.url);
  const faults = {
    copy: "not its own address",
    moved: "answered 302",
    large: "is over",
    page: "not JSON",
    client: "not registered",
  };
  for (const [name, why] of Object.entries(faults)) {
    expect((await consent(board, { client_id: `${origin}/${name}.json` })).error.message).toContain(why);
  }
});

test("a page of another origin can neither consent nor frame the question", async () => {
  const project = await service.newProject();
  const client = await registeredClient(service.url);
  const site = await receiver();
  const elsewhere = await (await open(project.tokens.admin, "/settings")).context().newPage();
  onTestFinished(() => elsewhere.close());
  await elsewhere.goto(site.url);
  const post = ([url, body]) =>
    fetch(url, { method: "POST", mode: "no-cors", credentials: "include", body }).catch(() => undefined);
  await elsewhere.evaluate(post, [
    `${service.url}/api/v1/consent`,
    JSON.stringify({ query: client.query(), allow: true }),
  ]);
  expect((await project.asAdmin("GET", "/api/v1/connections")).body.items).toEqual([]);
  const question = await elsewhere.goto(
    `${service.url}/oauth/authorize?${client.query({ code_challenge: undefined })}`,
  );
  expect(question.headers()["content-security-policy"]).toContain("frame-ancestors 'none'");
  await shows(elsewhere.getByRole("alert"), "code_challenge");
});
