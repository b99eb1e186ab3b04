import { createHash, randomBytes } from "node:crypto";
import { http } from "./client.js";

/** Nothing is ever sent there: these tests read the redirect without following it. */
export const REDIRECT = "cursor://test/callback";

export const cookieIn = ({ headers }) =>
  headers
    .getSetCookie()
    .map((cookie) => cookie.split(";")[0])
    .filter((cookie) => !cookie.endsWith("="))
    .join("; ");

/** Requests as the board makes them. */
export function boardWith(url, cookie) {
  const board = (method, path, body?, headers = {}) =>
    http(url, undefined, method, path, body, { cookie, origin: url, ...headers });
  return Object.assign(board, { cookie });
}

export const signInWithToken = async (url, token) =>
  boardWith(url, cookieIn(await http(url, token, "POST", "/api/v1/session")));

const given = (values) =>
  new URLSearchParams(Object.entries(values).filter(([, value]) => value !== undefined)).toString();

/** An OAuth client that goes step by step, so that a test can get any one step wrong. */
export async function registeredClient(url, metadata = {}) {
  const registration = { client_name: "Cursor", redirect_uris: [REDIRECT], ...metadata };
  const { client_id } = (await http(url, undefined, "POST", "/oauth/register", registration)).body;
  const code_verifier = randomBytes(32).toString("base64url");
  const resource = `${url}/mcp`;
  const code_challenge = createHash("sha256").update(code_verifier).digest("base64url");
  const post = (path, values) =>
    http(url, undefined, "POST", path, given({ client_id, ...values }), {
      "content-type": "application/x-www-form-urlencoded",
    });
  const query = (changes?) =>
    given({
      response_type: "code",
      client_id,
      redirect_uri: REDIRECT,
      state: "a state",
      resource,
      code_challenge,
      code_challenge_method: "S256",
      ...changes,
    });

  /** The parameters that the browser would bring back. */
  async function consent(board, { project = "", allow = true, ...changes } = {}) {
    const { body } = await board("POST", `/api/v1/consent?project=${project}`, { query: query(changes), allow });
    return body.redirectTo ? Object.fromEntries(new URL(body.redirectTo).searchParams) : body;
  }
  const redeem = (code, changes?) =>
    post("/oauth/token", {
      grant_type: "authorization_code",
      code,
      code_verifier,
      redirect_uri: REDIRECT,
      resource,
      ...changes,
    });
  return {
    id: client_id,
    query,
    consent,
    redeem,
    post,
    refresh: (refresh_token, changes?) =>
      post("/oauth/token", { grant_type: "refresh_token", refresh_token, resource, ...changes }),
    connect: async (board, changes?) => (await redeem((await consent(board, changes)).code)).body,
  };
}

export const ping = (url, token) => http(url, token, "POST", "/mcp", { jsonrpc: "2.0", id: 1, method: "ping" });
