import type { FastifyRequest } from "fastify";
import { Refusal } from "../base/errors.js";
import { quoted } from "../base/text.js";
import type { Context } from "./context.js";

const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|\[?::1\]?)$/i;

/** Keeps web pages away from the server: one of another origin, and one that has pointed its own name at loopback. */
export function originGuard({ config }: Context): (request: FastifyRequest) => Promise<void> {
  const publicUrl = config.publicUrl === undefined ? undefined : new URL(config.publicUrl);
  const listensOnLoopback = LOOPBACK.test(config.host);
  const refuse = (header: string, value: string): Refusal =>
    new Refusal(
      "forbidden",
      `The ${header} ${quoted(value)} is not this server's. If it should be, set SPECYARD_PUBLIC_URL to it.`,
    );

  return async ({ headers: { host = "", origin }, socket }) => {
    const hostname = host.replace(/:\d+$/, "").toLowerCase();
    if (listensOnLoopback && !LOOPBACK.test(hostname) && hostname !== publicUrl?.hostname) throw refuse("Host", host);
    if (origin === undefined || origin === publicUrl?.origin) return;
    const from = URL.parse(origin);
    const isOurPort = from !== null && LOOPBACK.test(from.hostname) && Number(from.port) === socket.localPort;
    if (from?.host !== host && !isOurPort) throw refuse("Origin", origin);
  };
}
