import { join } from "node:path";
import { expect, it } from "vitest";
import { fillProject } from "../../scripts/fixtures/sample-project.js";
import { newProject } from "../harness/client.js";
import { draftPlan, ticket } from "../harness/plans.js";
import { specyard } from "../harness/process.js";
import { readEverything } from "../harness/read-everything.js";
import { startInProcess, useService } from "../harness/service.js";
import { OPERATOR_TOKEN, scratchFolder } from "../harness/storage.js";

const service = useService();

it("moves a project from the embedded database to Postgres, where every read tool answers the same", async () => {
  const folder = await scratchFolder();
  const embedded = await startInProcess({
    ...service.environment,
    DATABASE_URL: "",
    SPECYARD_DATA_DIR: join(folder, "data"),
  });
  try {
    expect([embedded.database.kind, service.database.kind]).toEqual(["embedded", "postgres"]);
    const { tokens } = await newProject(embedded.url);
    await fillProject(embedded.url, tokens, 3600);
    await specyard(
      ["export", "-o", "out.ndjson"],
      { SPECYARD_URL: embedded.url, SPECYARD_TOKEN: tokens.admin },
      folder,
    );
    const operator = { SPECYARD_URL: service.url, SPECYARD_ADMIN_TOKEN: OPERATOR_TOKEN };
    const restored = JSON.parse((await specyard(["restore", "out.ndjson", "--json"], operator, folder)).stdout);
    expect(await readEverything(service.url, restored.tokens.admin)).toEqual(
      await readEverything(embedded.url, tokens.admin),
    );
  } finally {
    await embedded.close();
  }
});

it("exports one snapshot while tickets are being made", async () => {
  const { agent, asAdmin } = await service.newProject();
  const { epicId, operate } = await draftPlan(agent, [ticket("first")]);
  let exporting = true;
  const writer = (async () => {
    while (exporting) await operate("create_ticket", { epicId, title: "Another" });
  })();
  const sizes = new Set();
  for (let round = 0; round < 8; round++) {
    const [header, ...records] = (await asAdmin("GET", "/api/v1/export")).text.trimEnd().split("\n").map(JSON.parse);
    const rowsOf = (name) => records.filter(({ table }) => table === name).map(({ row }) => row);
    const size = rowsOf("tickets").length;
    const created = rowsOf("events").filter(({ type }) => type === "ticket.created").length + 1;
    expect([header.project.lastTicketNumber, rowsOf("epics")[0].ticketCount, created]).toEqual([size, size, size]);
    sizes.add(size);
  }
  exporting = false;
  await writer;
  expect(sizes.size).toBeGreaterThan(1);
});
