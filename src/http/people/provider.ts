// The team's OpenID Connect provider. The library checks the state, the nonce, PKCE and the ID token.
import { LRUCache } from "lru-cache";
import * as oidc from "openid-client";
import { z } from "zod";
import type { OidcConfig } from "../../base/config.js";
import { present } from "../../base/errors.js";
import type { Person } from "../../domain/projects/people.js";

const DISCOVERY_KEPT_MS = 3_600_000;
const TIMEOUT_SECONDS = 10;

/** What the browser keeps while it is at the provider, so that only it can finish the sign-in. */
export const checks = z.object({ expectedState: z.string(), expectedNonce: z.string(), pkceCodeVerifier: z.string() });
type Checks = z.infer<typeof checks>;

// ASCII only, so that lower case cannot turn one address into another. Some providers send the flag as text.
const verifiedEmail = z.object({ email: z.email().toLowerCase(), email_verified: z.literal([true, "true"]) });

/** In the body, unless the provider rules that out. Gitea, for one, does not decode a Basic header as OAuth prescribes. */
function withSecret(secret: string): oidc.ClientAuth {
  return (server, ...request) => {
    const takesPost = server.token_endpoint_auth_methods_supported?.includes("client_secret_post") ?? true;
    return (takesPost ? oidc.ClientSecretPost : oidc.ClientSecretBasic)(secret)(server, ...request);
  };
}

export class Provider {
  /** Asked at the first sign-in, so that the server starts and tokens work while the provider is down. */
  private readonly discovered = new LRUCache<string, oidc.Configuration>({
    max: 1,
    ttl: DISCOVERY_KEPT_MS,
    fetchMethod: (issuer) =>
      oidc.discovery(new URL(issuer), this.config.clientId, undefined, withSecret(this.config.clientSecret), {
        timeout: TIMEOUT_SECONDS,
        execute: [oidc.enableNonRepudiationChecks, ...(issuer.startsWith("http:") ? [oidc.allowInsecureRequests] : [])],
      }),
  });

  constructor(private readonly config: OidcConfig) {}

  async begin(callbackUrl: string): Promise<{ url: string; checks: Checks }> {
    const state = oidc.randomState();
    const nonce = oidc.randomNonce();
    const verifier = oidc.randomPKCECodeVerifier();
    const url = oidc.buildAuthorizationUrl(await this.configuration(), {
      redirect_uri: callbackUrl,
      scope: "openid email",
      state,
      nonce,
      code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
      code_challenge_method: "S256",
    });
    return { url: url.href, checks: { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier } };
  }

  /** Nobody, if the provider does not vouch for their email. */
  async finish(calledBack: URL, expected: Checks): Promise<Person | undefined> {
    const configuration = await this.configuration();
    const answer = await oidc.authorizationCodeGrant(configuration, calledBack, expected);
    const claims = present(answer.claims());
    const asksUserInfo = !("email_verified" in claims) && configuration.serverMetadata().userinfo_endpoint;
    const profile = asksUserInfo ? await oidc.fetchUserInfo(configuration, answer.access_token, claims.sub) : claims;
    const { data } = verifiedEmail.safeParse(profile);
    return data && { issuer: claims.iss, subject: claims.sub, email: data.email };
  }

  private async configuration(): Promise<oidc.Configuration> {
    return present(await this.discovered.fetch(this.config.issuer));
  }
}
