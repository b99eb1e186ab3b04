// Plans a 20-ticket feature, lets three workers finish it side by side, then compares two versions of an API.
import { setTimeout } from "node:timers/promises";
import { parse } from "yaml";
import type { Claimed } from "../../src/domain/work/claim-ticket.js";
import type { NothingToClaim } from "../../src/domain/work/nothing-to-claim.js";
import { type CallTool, connect, withServer } from "./connect.js";
import { completionOf, plan, read } from "./shared-steps.js";

/** Returns how many tickets it did. */
async function work(call: CallTool, agent: string, specificationId: string): Promise<number> {
  for (let runs = 0; ; await setTimeout(20)) {
    const claim = await call<Claimed | NothingToClaim>("start_work_session", { agent, specificationId });
    if (claim.ticket === null) {
      if (claim.remaining.active + claim.remaining.ready === 0) return runs;
      continue;
    }
    await setTimeout(50);
    await call("complete_work_session", completionOf(claim));
    console.log(`  ${agent} finished #${claim.ticket.ticketNumber} ${claim.ticket.title}`);
    runs++;
  }
}

await withServer(async ({ url, writeToken }) => {
  const call = await connect(url, writeToken);
  const { specification, score } = await plan(call, parse(read("plan.yaml")));
  console.log(`Planned ${specification.title}: ${specification.ticketCount} tickets, gate score ${score}.`);

  const workers = ["worker-1", "worker-2", "worker-3"];
  const runs = await Promise.all(
    workers.map(async (name) => work(await connect(url, writeToken), name, specification.id)),
  );
  console.log(`Three workers finished it in ${runs.reduce((a, b) => a + b)} runs (${runs.join(" + ")}).\n`);

  const path = "orders.yaml";
  const put = (name: string) =>
    call<{ revision: number }>("workspace", { operation: "put", path, content: read(name) });
  const { revision: beforeRevision } = await put("orders-v1.yaml");
  await put("orders-v2.yaml");
  const result = await call("specdiff_compare", { beforePath: path, beforeRevision, afterPath: path });
  console.log(await call("specdiff_format", { result }));
});
