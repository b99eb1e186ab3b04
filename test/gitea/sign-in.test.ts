import { chromium } from "playwright-core";
import { expect, it, onTestFinished } from "vitest";
import { findChromium } from "../browser/find-chromium.js";
import { newProject } from "../harness/client.js";
import { freePort } from "../harness/free-port.js";
import { startInProcess } from "../harness/service.js";
import { freshEnvironment } from "../harness/storage.js";
import { PASSWORD, useGitea } from "./gitea.js";

const gitea = useGitea();

it("signs a member in through Gitea, from another site", async () => {
  const port = await freePort();
  // Gitea is at 127.0.0.1, so the browser comes back across sites, as it does in real use.
  const publicUrl = `http://localhost:${port}`;
  const application = await gitea.api("POST", "/user/applications/oauth2", {
    name: "Specyard",
    confidential_client: true,
    redirect_uris: [`${publicUrl}/api/v1/oidc/callback`],
  });
  const server = await startInProcess({
    ...(await freshEnvironment()),
    PORT: String(port),
    SPECYARD_PUBLIC_URL: publicUrl,
    SPECYARD_OIDC_ISSUER: gitea.url,
    LOG_LEVEL: "warn",
    SPECYARD_OIDC_CLIENT_ID: application.client_id,
    SPECYARD_OIDC_CLIENT_SECRET: application.client_secret,
  });
  onTestFinished(() => server.close());
  const { asAdmin } = await newProject(server.url);
  await gitea.addUser("ana");
  await asAdmin("POST", "/api/v1/members", { email: "ana@example.com", role: "write" });

  const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu"] });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`${publicUrl}/api/v1/oidc/start?returnTo=/healthz`);
  await page.locator("#user_name").fill("ana");
  await page.locator("#password").fill(PASSWORD);
  await page.locator("#password").press("Enter");
  await page.locator("#authorize-app").click();
  await page.waitForURL(`${publicUrl}/healthz*`);
  expect(page.url()).toBe(`${publicUrl}/healthz`);
  const session = await page.evaluate(async () => (await fetch("/api/v1/session")).json());
  expect(session.token).toMatchObject({ name: "ana@example.com", role: "write" });
  expect((await asAdmin("GET", "/api/v1/members")).body.items).toMatchObject([{ hasSignedIn: true }]);
});
