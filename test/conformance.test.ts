import { expect, it } from "vitest";
import { launch } from "./harness/process.js";
import { useService } from "./harness/service.js";

const service = useService();
const RUNNER = "node_modules/@modelcontextprotocol/conformance/dist/index.js";

it.each(["server-initialize", "ping", "tools-list", "dns-rebinding-protection"])(
  "passes the conformance scenario %s",
  async (scenario) => {
    const url = `${service.url}/mcp/${(await service.newProject()).tokens.write}`;
    const { code, stdout } = await launch([RUNNER, "server", "--url", url, "--scenario", scenario]).exited;
    expect([code, stdout]).toEqual([0, expect.stringMatching(/Passed: ([1-9])\/\1, 0 failed/)]);
  },
);
