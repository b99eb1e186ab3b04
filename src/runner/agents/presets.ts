// How each agent is started. None writes to the user's configuration or has the token on its command line. Each may
// call Specyard's tools without asking; every other permission is the user's to give, in `args`.
import { applyEdits, modify } from "jsonc-parser";
import { inShell, type Program } from "../processes/run-program.js";

export const PRESET_NAMES = ["claude", "codex", "gemini"] as const;
export type PresetName = (typeof PRESET_NAMES)[number];

export type Agent = { preset: PresetName; args: string[] } | { command: string };

interface Start extends Program {
  /** A file in the worktree that has other text for as long as the agent runs. */
  borrows?: { path: string; edit(text: string): string };
}

interface Preset {
  /** `url` is Specyard's. It is unset where the agent is only asked whether it works. */
  start(args: string[], url: string | undefined): Start;
  /** What lets it edit files. */
  toEdit: string;
}

// biome-ignore lint/suspicious/noTemplateCurlyInString: the agent fills the variable in.
const HEADERS = { Authorization: "Bearer ${SPECYARD_TOKEN}" };

export const PRESETS: Record<PresetName, Preset> = {
  claude: {
    toEdit: "--permission-mode acceptEdits",
    start(args, url) {
      // Without `alwaysLoad` it may begin before it has connected.
      const mcpServers = url ? { specyard: { type: "http", url, headers: HEADERS, alwaysLoad: true } } : {};
      // Strict, since a `specyard` server in the user's own configuration would have a stronger token.
      const mcp = ["--mcp-config", JSON.stringify({ mcpServers }), "--strict-mcp-config"];
      return { argv: ["claude", ...mcp, "--allowedTools", "mcp__specyard", "--print", ...args] };
    },
  },
  codex: {
    toEdit: "--sandbox workspace-write",
    start(args, url) {
      const settings = url && {
        url,
        bearer_token_env_var: "SPECYARD_TOKEN",
        default_tools_approval_mode: "approve",
        required: true,
      };
      const mcp = Object.entries(settings || {}).flatMap(([key, value]) => [
        "--config",
        `mcp_servers.specyard.${key}=${JSON.stringify(value)}`,
      ]);
      return { argv: ["codex", "exec", ...mcp, ...args, "-"] };
    },
  },
  gemini: {
    toEdit: "--approval-mode auto_edit",
    start(args, url) {
      // It connects to no server from a folder that it does not trust, and each worktree is new to it.
      const argv = ["gemini", "--allowed-mcp-server-names", "specyard-run", ...args];
      const env = { GEMINI_CLI_TRUST_WORKSPACE: "true" };
      if (!url) return { argv, env };
      // It has no flag for a server. The name is one that the user's own settings will not add to.
      const server = { type: "http", url, headers: HEADERS, trust: true };
      const edit = (text: string): string => applyEdits(text, modify(text, ["mcpServers", "specyard-run"], server, {}));
      return { argv, env, borrows: { path: ".gemini/settings.json", edit } };
    },
  },
};

export function programOf(agent: Agent, url?: string): Start {
  return "command" in agent ? { argv: inShell(agent.command) } : PRESETS[agent.preset].start(agent.args, url);
}
