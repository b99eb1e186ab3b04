// The browser's way to the identity provider and back.
import type { FastifyReply } from "fastify";
import { z } from "zod";
import { SIGN_IN_SECONDS, signInPerson } from "../../domain/projects/sign-ins.js";
import { unwrapJson } from "../../tools/core/repair.js";
import type { App, Context } from "../context.js";
import { providerCookie, signInCookie } from "../cookies.js";
import { checks, Provider } from "./provider.js";

export const START_PATH = "/api/v1/oidc/start";
const CALLBACK_PATH = "/api/v1/oidc/callback";
const SECONDS_AT_PROVIDER = 900;

/** The board words these. A message in the address would let any link put its own words on our page. */
export type SignInFailure = "unreachable" | "refused" | "unverified";

/** It must fit into a cookie. */
const returnTo = z.string().max(2500).catch("/");
const pending = z.object({ checks, returnTo });

/** Never the error's own fields, which hold the provider's answer with its tokens. */
function reasonOf(error: unknown): string {
  if (!(error instanceof Error)) return "unknown";
  const code = "error" in error && typeof error.error === "string" ? ` (${error.error.slice(0, 100)})` : "";
  return (
    error.message +
    code +
    (error.cause instanceof Error && !(error.cause instanceof SyntaxError) ? `: ${error.cause.message}` : "")
  );
}

export function providerRoutes(app: App, context: Context): void {
  const { config, database } = context;
  if (!config.oidc) return;
  const provider = new Provider(config.oidc);
  const signIn = signInCookie(config);
  const atProvider = providerCookie(config);

  function backToBoard(reply: FastifyReply, path: string, failure?: SignInFailure): FastifyReply {
    const home = new URL(context.publicUrl());
    const asked = URL.parse(path, home.href);
    const url = asked?.origin === home.origin ? asked : home;
    if (failure) url.searchParams.set("signInFailure", failure);
    return reply.redirect(url.href);
  }

  app.get(
    START_PATH,
    { schema: { hide: true, querystring: z.object({ returnTo }) } },
    async ({ query, log }, reply) => {
      try {
        const { url, checks: expected } = await provider.begin(context.publicUrl() + CALLBACK_PATH);
        const kept = JSON.stringify({ checks: expected, returnTo: query.returnTo });
        atProvider.write(reply, Buffer.from(kept).toString("base64url"), SECONDS_AT_PROVIDER);
        return reply.redirect(url);
      } catch (error) {
        log.warn(`The identity provider at SPECYARD_OIDC_ISSUER cannot be used: ${reasonOf(error)}`);
        return backToBoard(reply, query.returnTo, "unreachable");
      }
    },
  );

  app.get(CALLBACK_PATH, { schema: { hide: true } }, async (request, reply) => {
    const { data: began } = pending.safeParse(
      unwrapJson(Buffer.from(atProvider.read(request) ?? "", "base64url").toString()),
    );
    if (!began) return backToBoard(reply, "/", "refused");
    atProvider.write(reply, "", 0);
    const [outcome] = await Promise.allSettled([
      provider.finish(new URL(context.publicUrl() + request.url), began.checks),
    ]);
    if (outcome.status === "rejected") {
      request.log.warn(`A sign-in through the identity provider failed: ${reasonOf(outcome.reason)}`);
      return backToBoard(reply, began.returnTo, "refused");
    }
    if (!outcome.value) return backToBoard(reply, began.returnTo, "unverified");
    signIn.write(reply, await signInPerson(database, outcome.value), SIGN_IN_SECONDS);
    return backToBoard(reply, began.returnTo);
  });
}
