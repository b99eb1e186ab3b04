import { ApiError } from "./api-error.js";
import { setClockBy } from "./clock.js";
import { keyFor } from "./idempotency.js";
import { apiUrl } from "./project.js";

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof ApiError && error.status === status;
}

/** Whether it was refused because what it is about has changed, or is gone. */
export function isStale(error: unknown): boolean {
  return error instanceof ApiError && (error.code === "conflict" || error.code === "invalid_state");
}

/** Whether the same request may work a moment later. */
export function isPassing(error: unknown): boolean {
  return error instanceof ApiError && (error.status === 0 || error.status === 429 || error.status >= 502);
}

interface Options {
  body?: object;
  token?: string;
  signal?: AbortSignal;
  /** Another than the one that this tab shows. */
  project?: string;
}

function unreachable(): never {
  throw new ApiError(0, "The server cannot be reached. Check your connection and try again.");
}

let sent = 0;

export const requestsSent = (): number => sent;

export async function send(method: string, path: string, { body, token, signal, project }: Options): Promise<Response> {
  sent++;
  const response = await fetch(apiUrl(path, project), {
    method,
    signal,
    headers: {
      ...(body && { "content-type": "application/json" }),
      ...(token && { authorization: `Bearer ${token}` }),
    },
    body: JSON.stringify(body),
  }).catch(unreachable);
  setClockBy(response);
  if (response.ok) return response;
  // A proxy in front of the server answers with a page of its own.
  const refusal = response.headers.get("content-type")?.includes("json")
    ? await response.json().catch(unreachable)
    : undefined;
  const { message = `The server answered ${response.status}. Try again.`, ...details } = refusal?.error ?? {};
  throw new ApiError(response.status, message, details);
}

export async function request<Result>(method: string, path: string, options: Options = {}): Promise<Result> {
  const key = method === "GET" ? undefined : keyFor(JSON.stringify([method, path, options.body]));
  const keyed = key ? `${path}${path.includes("?") ? "&" : "?"}idempotencyKey=${key}` : path;
  return (await send(method, keyed, options)).json().catch(unreachable);
}

/** A tool that answers with a bare array gives `{items, nextOffset}` here, like the others. */
export async function callTool<Result>(name: string, args: object, signal?: AbortSignal): Promise<Result> {
  const idempotencyKey = keyFor(JSON.stringify([name, args]));
  const response = await send("POST", `tools/${name}`, { body: { ...args, idempotencyKey }, signal });
  const result = await response.json().catch(unreachable);
  const nextOffset = Number(response.headers.get("specyard-next-offset")) || undefined;
  return Array.isArray(result) ? ({ items: result, nextOffset } as Result) : result;
}
