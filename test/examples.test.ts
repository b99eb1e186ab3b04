import { expect, it } from "vitest";
import { connect, newProject } from "./harness/client.js";
import { launch, spawnServer } from "./harness/process.js";
import { freshEnvironment } from "./harness/storage.js";

const run = (name, { url }, { tokens }) =>
  launch(["--import", "tsx", `examples/team/${name}.ts`, url, tokens.write, tokens.admin]).exited;

it("runs both examples, and has all their work after a kill and a restart", async () => {
  const environment = await freshEnvironment();
  let server = await spawnServer(environment);
  try {
    const team = await newProject(server.url);
    const gated = await newProject(server.url);
    const [workers, gate] = await Promise.all([
      run("three-workers", server, team),
      run("contract-gate", server, gated),
    ]);
    expect(workers).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/20 tickets, gate score 100.*in 20 runs.*1 breaking.*paymentMethod/s),
    });
    expect(gate).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/is refused.*\{"id".*Approved.*is done.*revision 2.*is told: .*paymentMethod/s),
    });

    await server.stop("SIGKILL");
    server = await spawnServer(environment);
    const { call } = await connect(server.url, team.tokens.write);
    expect((await call("list", { type: "specifications" })).items).toMatchObject([
      { status: "ready_for_review", completedTicketCount: 20 },
    ]);
    const sessions = await call("list", { type: "work_sessions" });
    expect([sessions.total, new Set(sessions.items.map(({ agent }) => agent)).size]).toEqual([20, 3]);
    expect(
      (await call("specdiff_compare", { beforePath: "orders.yaml", beforeRevision: 1, afterPath: "orders.yaml" }))
        .summary.breaking,
    ).toBe(1);
  } finally {
    await server.stop();
  }
});
