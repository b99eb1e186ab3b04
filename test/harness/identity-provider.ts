import { createHash, generateKeyPairSync, randomUUID, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll } from "vitest";
import { boardWith, cookieIn } from "./oauth.js";

const newKeys = () => generateKeyPairSync("ec", { namedCurve: "P-256" });
const encoded = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");

/**
 * An OpenID Connect provider that says whatever a test tells it to, which no real one would. Call it before
 * `useService(provider.variables)`. The suite in test/gitea signs in through a real one.
 */
export function useIdentityProvider(more = {}) {
  const keys = newKeys();
  const codes = new Map();
  const variables = { SPECYARD_OIDC_CLIENT_ID: "specyard", SPECYARD_OIDC_CLIENT_SECRET: "provider-secret", ...more };
  let [issuer, next] = [];

  function idToken({ forged, userInfo: _, ...claims }, nonce) {
    const iat = Math.floor(Date.now() / 1000);
    const signed = `${encoded({ alg: "ES256" })}.${encoded({ iss: issuer, aud: "specyard", iat, exp: iat + 60, nonce, ...claims })}`;
    const key = (forged ? newKeys() : keys).privateKey;
    return `${signed}.${sign("sha256", Buffer.from(signed), { key, dsaEncoding: "ieee-p1363" }).toString("base64url")}`;
  }

  const answers = {
    "/.well-known/openid-configuration": () => ({
      issuer,
      authorization_endpoint: `${issuer}/authorize`,
      token_endpoint: `${issuer}/token`,
      userinfo_endpoint: `${issuer}/userinfo`,
      jwks_uri: `${issuer}/keys`,
      id_token_signing_alg_values_supported: ["ES256"],
    }),
    "/keys": () => ({ keys: [keys.publicKey.export({ format: "jwk" })] }),
    "/userinfo": ({ headers }) => {
      const { claims } = codes.get(headers.authorization.split(" ")[1]);
      return { sub: claims.sub, ...claims.userInfo };
    },
    "/token": async (request) => {
      const form = new URLSearchParams(await text(request));
      const { asked, claims } = codes.get(form.get("code"));
      const challenge = createHash("sha256").update(form.get("code_verifier")).digest("base64url");
      if (challenge !== asked.get("code_challenge")) return { error: "invalid_grant" };
      return { token_type: "Bearer", access_token: form.get("code"), id_token: idToken(claims, asked.get("nonce")) };
    },
  };

  const server = createServer(async (request, response) => {
    const { pathname, searchParams: asked } = new URL(request.url, issuer);
    if (pathname === "/authorize") {
      const code = randomUUID();
      codes.set(code, { asked, claims: next });
      const location = `${asked.get("redirect_uri")}?${new URLSearchParams({ code, state: asked.get("state") })}`;
      return response.writeHead(302, { location }).end();
    }
    const answer = (await answers[pathname]?.(request)) ?? { error: "not_found" };
    response.writeHead(answer.error ? 400 : 200, { "content-type": "application/json" }).end(JSON.stringify(answer));
  });
  beforeAll(async () => {
    await once(server.listen(0, "127.0.0.1"), "listening");
    issuer = `http://127.0.0.1:${server.address().port}`;
    variables.SPECYARD_OIDC_ISSUER = issuer;
  });
  afterAll(() => server.close().closeAllConnections());

  /** Who the next visitor turns out to be. */
  function vouchFor(email, claims = {}) {
    next = { sub: `subject of ${email}`, email, email_verified: true, ...claims };
  }

  /** Goes the browser's way. `tamper` may change the last request. */
  async function signIn(url, email, { claims, returnTo = "/", tamper } = {}) {
    vouchFor(email, claims);
    const step = (address, cookie = "") => fetch(address, { redirect: "manual", headers: { cookie } });
    const started = await step(`${url}/api/v1/oidc/start?${new URLSearchParams({ returnTo })}`);
    const callback = {
      url: new URL((await step(started.headers.get("location"))).headers.get("location")),
      cookie: cookieIn(started),
    };
    tamper?.(callback);
    const ended = await step(callback.url, callback.cookie);
    return Object.assign(boardWith(url, cookieIn(ended)), { landedOn: ended.headers.get("location") });
  }
  return { variables, vouchFor, signIn };
}
