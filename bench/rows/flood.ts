import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadBacklog } from "../rig/backlog.js";
import { send } from "../rig/client.js";
import { newDatabase } from "../rig/cluster.js";
import { defer, scoped } from "../rig/defer.js";
import type { Row } from "../rig/figure.js";
import { milliseconds, pacedTimes, percentile, rate } from "../rig/measure.js";
import { installed } from "../rig/packages.js";
import { startServer } from "../rig/server.js";

const GETS_A_SECOND = 200;
const SECONDS = 20;
const FLOODERS = 8;

/** Two releases of GitHub's API description, of 11.7 and 11.8 MB. */
const VERSIONS = { "before.json": "21.0.0", "after.json": "22.0.0" };

export const flood: Row = async (cluster) => {
  const documents = Object.entries(VERSIONS).map(([path, version]) => ({
    path,
    bytes: readFileSync(join(installed("@octokit/openapi", version), "generated/api.github.com.json")),
  }));
  const server = await startServer(await newDatabase(cluster));
  const { get } = await loadBacklog(await server.newProject(), 1000);
  const flooder = await server.newProject();
  for (const { path, bytes } of documents) {
    await send("PUT", `${flooder.url}/api/v1/workspace/files/${path}`, flooder.token, bytes);
  }
  const compare = (offset: number): Promise<unknown> =>
    flooder.call("specdiff_compare", { beforePath: "before.json", afterPath: "after.json", offset });
  const p99 = async (): Promise<number> => percentile(await pacedTimes(GETS_A_SECOND, SECONDS, get), 0.99);

  await rate(4, 3, get);
  const besideBusyCore = await scoped(() => {
    const spinner = spawn(process.execPath, [
      "-e",
      `for (const end = Date.now() + ${SECONDS + 5}e3; Date.now() < end; );`,
    ]);
    defer(() => spinner.kill());
    return p99();
  });

  // Results are cached by content and options, so each call asks for another page. The check keeps that honest.
  const times: number[] = [];
  let offset = 0;
  const [flooded, perSecond] = await Promise.all([
    p99(),
    rate(FLOODERS, SECONDS, async () => times.push(await milliseconds(() => compare(offset++)))),
  ]);
  const cached = await milliseconds(() => compare(offset - 1));
  if (Math.min(...times) < 10 * cached) throw new Error("Some of the flood was answered from the cache");
  console.error(`The flood made ${times.length} comparisons, one every ${(1 / perSecond).toFixed(2)} s`);

  const baseline = { name: "beside one busy core", value: besideBusyCore };
  return [
    { name: "p99 `get` while another project floods", value: flooded, unit: "ms", baseline, target: { atMost: 3 } },
  ];
};
