// MCP over plain HTTP. The SDK's client costs more CPU for a call than the server does, and they share the cores.
import { Agent, request } from "node:http";

/** An idle connection is dropped before the server would, or a call could meet it half closed. */
const agent = new Agent({ keepAlive: true, timeout: 30_000 });

export interface Client {
  url: string;
  token: string;
  ping(): Promise<unknown>;
  /** Throws on any error, so that no figure counts a failed call. */
  call<Result>(name: string, args?: object): Promise<Result>;
}

export function send(method: string, url: string, token: string, body: string | Buffer): Promise<string> {
  const headers = {
    authorization: `Bearer ${token}`,
    accept: "application/json, text/event-stream",
    "content-type": "application/json",
    "mcp-protocol-version": "2025-11-25",
  };
  return new Promise((resolve, reject) => {
    const sent = request(url, { method, headers, agent }, (response) => {
      let text = "";
      response.setEncoding("utf8").on("error", reject);
      response.on("data", (chunk) => {
        text += chunk;
      });
      response.on("end", () => (Number(response.statusCode) < 300 ? resolve(text) : reject(new Error(text))));
    });
    sent.on("error", reject).end(body);
  });
}

export function clientOf(url: string, token: string): Client {
  async function rpc(method: string, params?: object): Promise<{ content: [{ text: string }] }> {
    const text = await send("POST", `${url}/mcp`, token, JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }));
    const { result } = JSON.parse(text);
    if (!result || result.isError) throw new Error(text);
    return result;
  }
  return {
    url,
    token,
    ping: () => rpc("ping"),
    call: async (name, args = {}) => JSON.parse((await rpc("tools/call", { name, arguments: args })).content[0].text),
  };
}
