import { setClockBy } from "./clock.js";
import { apiUrl } from "./project.js";

/** The server's refusal, with its own message. The status is 0 where no answer came. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof ApiError && error.status === status;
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

async function send(method: string, path: string, { body, token, signal, project }: Options): Promise<Response> {
  const response = await fetch(apiUrl(path, project), {
    method,
    signal,
    headers: {
      ...(body && { "content-type": "application/json" }),
      ...(token && { authorization: `Bearer ${token}` }),
    },
    body: JSON.stringify(body),
  }).catch(() => {
    throw new ApiError(0, "The server cannot be reached. Check your connection and try again.");
  });
  setClockBy(response);
  if (response.ok) return response;
  // A proxy in front of the server answers with a page of its own.
  const refusal = response.headers.get("content-type")?.includes("json") ? await response.json() : undefined;
  throw new ApiError(response.status, refusal?.error?.message ?? `The server answered ${response.status}. Try again.`);
}

export async function request<Result>(method: string, path: string, options: Options = {}): Promise<Result> {
  return (await send(method, path, options)).json();
}

/** A tool that answers with a bare array gives `{items, nextOffset}` here, like the others. */
export async function callTool<Result>(name: string, args: object, signal?: AbortSignal): Promise<Result> {
  const response = await send("POST", `tools/${name}`, { body: args, signal });
  const result = await response.json();
  const nextOffset = Number(response.headers.get("specyard-next-offset")) || undefined;
  return Array.isArray(result) ? ({ items: result, nextOffset } as Result) : result;
}
