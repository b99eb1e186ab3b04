import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { OPERATOR_TOKEN } from "./storage.js";

/** The manual's promise for a credential that was revoked or has expired. */
export const REVOKED_WITHIN_MS = 1000;

/** The SDK gives every request one signal, on which Node piles up listeners and warns. */
const fetchWithOwnSignal = (url, init) => fetch(url, { ...init, signal: AbortSignal.any([init.signal]) });

/** The official MCP client, with short ways to call a tool. */
export async function connect(url, token, path = "/mcp") {
  const mcp = new Client({ name: "test", version: "1" });
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const options = { requestInit: { headers }, fetch: fetchWithOwnSignal };
  await mcp.connect(new StreamableHTTPClientTransport(new URL(path, url), options));
  const raw = (name, args = {}) => mcp.callTool({ name, arguments: args }, undefined, { timeout: 120_000 });

  /** `{result}`, or `{error: {code, message, ...details}}`. */
  async function attempt(name, args) {
    const { isError, content } = await raw(name, args);
    return isError
      ? { error: { message: content[0].text, ...JSON.parse(content[1].text) } }
      : { result: JSON.parse(content[0].text) };
  }
  async function call(name, args?) {
    const { result, error } = await attempt(name, args);
    if (error) throw new Error(`${name} failed with ${error.code}: ${error.message}`);
    return result;
  }
  async function refusal(name, args?) {
    const { result, error } = await attempt(name, args);
    if (!error) throw new Error(`${name} should have been refused, and gave ${JSON.stringify(result).slice(0, 500)}`);
    return error;
  }
  return { mcp, token, raw, attempt, call, refusal };
}

/** One REST request. A body that is no text or bytes is sent as JSON. */
export async function http(url, token, method, path, body?, headers = {}) {
  const isJson = body !== undefined && typeof body !== "string" && !(body instanceof Uint8Array);
  const response = await fetch(new URL(path, url), {
    method,
    headers: {
      ...(token && { authorization: `Bearer ${token}` }),
      ...(isJson && { "content-type": "application/json" }),
      ...headers,
    },
    body: isJson ? JSON.stringify(body) : body,
  });
  const text = await response.text();
  const answersJson = response.headers.get("content-type")?.startsWith("application/json") && text;
  return { status: response.status, headers: response.headers, text, body: answersJson ? JSON.parse(text) : undefined };
}

/** A new project, with an MCP client for its write token (`agent`) and one for its admin token. */
export async function newProject(url, settings?) {
  const { project, tokens } = (await http(url, OPERATOR_TOKEN, "POST", "/api/v1/projects", { name: "Test" })).body;
  const asAdmin = (method, path, body?) => http(url, tokens.admin, method, path, body);
  const configure = (changes) => asAdmin("PATCH", "/api/v1/project", { settings: changes });
  if (settings) await configure(settings);
  return {
    id: project.id,
    tokens,
    agent: await connect(url, tokens.write),
    admin: await connect(url, tokens.admin),
    asAdmin,
    configure,
    /** A client with a token of its own. */
    newClient: async (role = "write", name = role) =>
      connect(url, (await asAdmin("POST", "/api/v1/tokens", { name, role })).body.token),
  };
}
