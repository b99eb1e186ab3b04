// The board's cookies. Scripts cannot read them, and they go only to the API.
import type { FastifyReply, FastifyRequest } from "fastify";
import type { ServerConfig } from "../base/config.js";
import { sha256 } from "../base/ids.js";

export interface Cookie {
  read(request: FastifyRequest): string | undefined;
  /** 0 seconds removes it. */
  write(reply: FastifyReply, value: string, seconds: number): void;
}

function cookie({ publicUrl }: ServerConfig, stem: string, sameSite: "strict" | "lax"): Cookie {
  // A browser shares a host's cookies between its ports, so each server needs a name of its own.
  const nameFor = ({ headers }: FastifyRequest): string =>
    `${stem}_${sha256(publicUrl ?? headers.host ?? "").slice(0, 8)}`;
  return {
    read(request) {
      const sent = request.server.parseCookie(request.headers.cookie ?? "");
      // Release 1.0 named its cookie by the stem alone.
      return sent[nameFor(request)] ?? sent[stem];
    },
    write(reply, value, maxAge) {
      const { request, server } = reply;
      const ownOrigin = request.headers.origin ?? (publicUrl?.endsWith(`//${request.host}`) ? publicUrl : "");
      const secure = request.protocol === "https" || ownOrigin.startsWith("https:");
      const options = { path: "/api", httpOnly: true, sameSite, maxAge, secure };
      reply.header("set-cookie", server.serializeCookie(nameFor(request), value, options));
    },
  };
}

export function signInCookie(config: ServerConfig): Cookie {
  return cookie(config, "specyard", "strict");
}

/** Lax, since the browser comes back with it from the provider's site. */
export function providerCookie(config: ServerConfig): Cookie {
  return cookie(config, "specyard_oidc", "lax");
}
