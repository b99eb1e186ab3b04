// Requests to addresses that users give. They reach only the public internet, so that nobody can use the server to
// look into the network that it stands in.
import { lookup } from "node:dns";
import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import type { LookupFunction } from "node:net";
import ipaddr from "ipaddr.js";
import { VERSION } from "./version.js";

export const OUTBOUND_TIMEOUT_MS = 10_000;
const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");

export function isPublicAddress(address: string): boolean {
  const parsed = ipaddr.parse(address);
  return parsed.range() === "unicast" && (parsed.kind() === "ipv4" || parsed.match(GLOBAL_IPV6));
}

/** Its message names at most the host, since the rest of an address may be a secret. */
export class OutboundFailure extends Error {}

function notPublic(host: string): OutboundFailure {
  return new OutboundFailure(`${host} is not a public address. The operator can allow it in SPECYARD_OUTBOUND_ALLOW.`);
}

/** What can be told without a lookup: the address is written as a number, and that is not allowed. */
export function problemWithHost({ hostname }: URL, allowedHosts: readonly string[]): OutboundFailure | undefined {
  const bare = hostname.replace(/^\[|\]$/g, "");
  const isRefused = ipaddr.isValid(bare) && !isPublicAddress(bare) && !allowedHosts.includes(hostname);
  return isRefused ? notPublic(hostname) : undefined;
}

/** The socket connects to what this returns, so a name cannot change its address between the check and its use. */
const lookUpPublic: LookupFunction = (host, options, answer) =>
  lookup(host, { ...options, all: true }, (error, found) => {
    const addresses = error ? [] : found.filter(({ address }) => isPublicAddress(address));
    const [first] = addresses;
    if (!first) answer(error ?? notPublic(host), []);
    else answer(null, options.all ? addresses : first.address, first.family);
  });

export interface OutboundRequest {
  /** Hosts that need not be public. */
  allowedHosts: readonly string[];
  headers: Record<string, string>;
  /** With a body it is a POST. */
  body?: string;
  /** The largest answer to take. Unset, the answer's body is not read at all. */
  readBytes?: number;
  signal?: AbortSignal;
}

/** Follows no redirect, and ends within the time limit whatever the other side does. */
export async function callOut(url: URL, request: OutboundRequest): Promise<{ status: number; body: Buffer }> {
  const { allowedHosts, headers, body, readBytes, signal } = request;
  const problem = problemWithHost(url, allowedHosts);
  if (problem) throw problem;
  const timeUp = AbortSignal.timeout(OUTBOUND_TIMEOUT_MS);
  const outgoing = (url.protocol === "https:" ? httpsRequest : httpRequest)(url, {
    method: body === undefined ? "GET" : "POST",
    headers: { "user-agent": `Specyard/${VERSION}`, ...headers },
    // A socket of its own, since a pooled one would skip the lookup.
    agent: false,
    lookup: allowedHosts.includes(url.hostname) ? undefined : lookUpPublic,
    signal,
  });
  const giveUp = (): void => void outgoing.destroy();
  timeUp.addEventListener("abort", giveUp);
  try {
    const response = await new Promise<IncomingMessage>((resolve, reject) =>
      outgoing.on("response", resolve).on("error", reject).end(body),
    );
    const status = response.statusCode ?? 0;
    return { status, body: readBytes === undefined ? Buffer.alloc(0) : await readUpTo(response, readBytes) };
  } catch (error) {
    if (error instanceof OutboundFailure) throw error;
    if (timeUp.aborted) throw new OutboundFailure(`${url.host} did not answer within ${OUTBOUND_TIMEOUT_MS / 1000} s.`);
    const code = error instanceof Error && "code" in error ? ` (${error.code})` : "";
    throw new OutboundFailure(`${url.host} could not be reached${code}.`);
  } finally {
    timeUp.removeEventListener("abort", giveUp);
    outgoing.destroy();
  }
}

async function readUpTo(response: IncomingMessage, most: number): Promise<Buffer> {
  let body = Buffer.alloc(0);
  for await (const chunk of response) {
    body = Buffer.concat([body, chunk]);
    if (body.length > most) throw new OutboundFailure(`The answer is over ${most.toLocaleString("en")} bytes.`);
  }
  return body;
}
