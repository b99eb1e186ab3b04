// How each MCP client is told about the server. No configuration holds the token itself.

export const CLIENT_NAMES = ["cursor", "vscode", "claude", "gemini", "codex"] as const;
export type ClientName = (typeof CLIENT_NAMES)[number];

export interface ClientSetup {
  name: ClientName;
  title: string;
  /** Relative to the repository. */
  file: string;
  /** The whole file, for a client that has none yet. */
  content: string;
  /** How the token gets to the client. */
  tokenAdvice: string;
}

const FROM_ENVIRONMENT = "Set SPECYARD_TOKEN to a write token in the environment that starts it.";
const IN_TRUSTED_FOLDER = `${FROM_ENVIRONMENT} It uses this file once you have trusted the folder.`;

const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;
const bearer = (variable: string) => ({ Authorization: `Bearer \${${variable}}` });

export function clientSetups(publicUrl: string): ClientSetup[] {
  const url = `${publicUrl}/mcp`;
  const claudeShape = json({ mcpServers: { specyard: { type: "http", url, headers: bearer("SPECYARD_TOKEN") } } });
  return [
    {
      name: "cursor",
      title: "Cursor",
      file: ".cursor/mcp.json",
      content: json({ mcpServers: { specyard: { url, headers: bearer("env:SPECYARD_TOKEN") } } }),
      tokenAdvice: FROM_ENVIRONMENT,
    },
    {
      name: "vscode",
      title: "VS Code (Copilot)",
      file: ".vscode/mcp.json",
      content: json({
        inputs: [{ type: "promptString", id: "specyard-token", description: "Specyard write token", password: true }],
        servers: { specyard: { type: "http", url, headers: bearer("input:specyard-token") } },
      }),
      tokenAdvice: "VS Code asks for a write token once, and keeps it in its secret storage.",
    },
    {
      name: "claude",
      title: "Claude Code",
      file: ".mcp.json",
      content: claudeShape,
      tokenAdvice: `${FROM_ENVIRONMENT} Approve the server when it asks.`,
    },
    {
      name: "gemini",
      title: "Gemini CLI",
      file: ".gemini/settings.json",
      content: claudeShape,
      tokenAdvice: IN_TRUSTED_FOLDER,
    },
    {
      name: "codex",
      title: "Codex",
      file: ".codex/config.toml",
      content: `[mcp_servers.specyard]\nurl = ${JSON.stringify(url)}\nbearer_token_env_var = "SPECYARD_TOKEN"\n`,
      tokenAdvice: IN_TRUSTED_FOLDER,
    },
  ];
}
