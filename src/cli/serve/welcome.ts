import type { RunningServer } from "../../http/server.js";

export function welcome({ publicUrl, wasEmpty, firstProject }: RunningServer): string {
  const running = `Specyard is running. The board is at ${publicUrl}\n`;
  if (!wasEmpty) return running;
  if (!firstProject) {
    return `${running}
There is no project yet. With SPECYARD_ADMIN_TOKEN set, this makes one and prints its tokens:

  SPECYARD_URL=${publicUrl} specyard project create default
`;
  }
  const { admin, write } = firstProject.tokens;
  const specyard = { type: "http", url: `${publicUrl}/mcp`, headers: { Authorization: `Bearer ${write}` } };
  return `${running}
It has made the project "default". Keep its tokens: they are shown only this once.

  admin token, to sign in to the board:  ${admin}
  write token, for your agents:          ${write}

Paste this into .mcp.json (Claude Code) or .cursor/mcp.json (Cursor):

${JSON.stringify({ mcpServers: { specyard } }, null, 2)}

Or give a client only ${publicUrl}/mcp, and it signs in through the browser.
The board's Connect page has every client, in a form that keeps the token out of your repository.
`;
}
