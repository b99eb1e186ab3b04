// The real programs, which must be on the PATH: `npm run test:agents`. Each has an empty home, and reaches no model.
import { mkdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { repository } from "../harness/runner.js";
import { useService } from "../harness/service.js";
import { modelStandIn } from "./model-stand-in.js";

const service = useService();

/** How each is pointed at the stand-in, with its telemetry and updates off. */
const AGENTS = {
  claude: (url) => ({
    args: ["--permission-mode", "acceptEdits"],
    variables: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "stand-in",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_TELEMETRY: "1",
      DISABLE_AUTOUPDATER: "1",
    },
    settings: [".claude/settings.json", "{}"],
  }),
  codex: (url) => ({
    args: ["--sandbox", "workspace-write"],
    settings: [
      ".codex/config.toml",
      `model = "stand-in"\nmodel_provider = "stand-in"\ncheck_for_update_on_startup = false
      [analytics]\nenabled = false\n[feedback]\nenabled = false\n[features]\nplugins = false
      [model_providers.stand-in]\nname = "stand-in"\nbase_url = "${url}/v1"\nwire_api = "responses"\n`,
    ],
  }),
  gemini: (url) => ({
    args: ["--approval-mode", "auto_edit", "--model", "gemini-2.5-flash"],
    variables: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "stand-in" },
    settings: [
      ".gemini/settings.json",
      JSON.stringify({
        security: { auth: { selectedType: "gemini-api-key" } },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
      }),
    ],
  }),
};

it.each(Object.keys(AGENTS))("%s reads its briefing and records its evidence over MCP", async (name) => {
  const repo = await repository(service);
  const ticketId = await repo.ticket("", { title: "Greet in Welsh", acceptanceCriteria: ["It greets"] });
  const model = await modelStandIn({ ticketId, acceptanceCriteria: [{ id: "ac-0", validated: true, evidence: name }] });
  const { args, variables, settings } = AGENTS[name](model.url);
  mkdirSync(`${repo.root}/.${name}`);
  repo.write(...settings);

  // The stand-in is also their proxy, and passes nothing on.
  const confined = { ...variables, HTTPS_PROXY: model.url, NO_PROXY: "127.0.0.1" };
  const flags = ["--agent", name, "--max-tickets", "1", "--ticket-minutes", "1.5", "--json", "--", ...args];
  const { results, tickets } = await repo.digestOf(repo.launchRunner(flags, confined));
  expect(results, readFileSync(tickets[0].log, "utf8")).toEqual(["done"]);
  expect((await repo.get(ticketId)).acceptanceCriteria).toMatchObject([{ validated: true, evidence: name }]);
  expect(model.prompts.join()).toContain("Do ticket #1: Greet in Welsh");
  expect(model.prompts.join()).not.toContain("spy_");
  expect(repo.read(settings[0])).toBe(settings[1]);
});
