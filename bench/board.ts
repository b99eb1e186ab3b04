// `npm run bench:board`: the requests that one tab makes in a minute, on the demo's project, idle and then busy.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pino } from "pino";
import { chromium } from "playwright-core";
import { Client } from "../examples/demo/client.js";
import { seed } from "../examples/demo/seed.js";
import { readServerConfig } from "../src/base/config.js";
import { present } from "../src/base/errors.js";
import { startServer } from "../src/http/server.js";
import { findChromium } from "../test/browser/find-chromium.js";

const MINUTE_MS = 60_000;
const PAUSE_MS = 200;

const dataDir = await mkdtemp(join(tmpdir(), "specyard-bench-"));
const server = await startServer(readServerConfig({ PORT: "0", SPECYARD_DATA_DIR: dataDir }), pino({ level: "error" }));
const browser = await chromium.launch({ executablePath: findChromium() });
try {
  const { admin } = present(server.firstProject).tokens;
  await seed(server.url, admin);
  const lead = new Client(server.url, admin, "admin");
  const ticket = await lead.call<{ specificationId: string }>("get", { type: "ticket", id: "#22" });
  const specification = `/specifications/${ticket.specificationId}`;
  const views = { overview: "/", columns: specification, graph: `${specification}/graph`, ticket: "/tickets/22" };

  const counts = new Map<string, number>();
  for (const [view, path] of Object.entries(views)) {
    // A context of its own, so that no tab shares another's stream.
    const page = await browser.newPage({ baseURL: server.url });
    await page.request.post("/api/v1/session", { headers: { authorization: `Bearer ${admin}` } });
    page.on("request", () => counts.set(view, (counts.get(view) ?? 0) + 1));
    await page.goto(path);
  }
  await sleep(5000);

  async function measure(name: string, step: (round: number) => Promise<unknown>): Promise<void> {
    for (const view of counts.keys()) counts.set(view, 0);
    for (let [round, end] = [0, Date.now() + MINUTE_MS]; Date.now() < end; round++)
      await Promise.all([step(round), sleep(PAUSE_MS)]);
    console.log(name, Object.fromEntries(counts));
  }
  const edit = (round: number) =>
    lead.call("ticket", { operation: "edit", ticketId: "#27", priority: round % 2 ? "high" : "low" });
  await measure("idle", async () => undefined);
  await measure("first busy minute", edit);
  await measure("second busy minute", edit);
} finally {
  await browser.close();
  await server.close();
  await rm(dataDir, { recursive: true, force: true });
}
