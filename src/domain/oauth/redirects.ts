// Where a client may have its code sent (RFC 8252).

const LOOPBACK = /^(http:\/\/(?:localhost|127\.0\.0\.1|\[::1\]))(?::\d{1,5})?(?=[/?]|$)/;
/** Editors' own schemes, and any that is named after a domain, as com.example.app. */
const APP_SCHEME = /^(cursor|vscode|vscode-insiders|windsurf|zed|[a-z][a-z\d-]*(\.[a-z\d-]+)+):$/;

export const REDIRECT_RULE = "must be https, http on loopback, or an app's own scheme, with no password or fragment";

export function isAllowedRedirect(uri: string): boolean {
  const url = URL.parse(uri);
  if (!url || url.username || url.password || !/^[!-~]+$/.test(uri) || uri.includes("#")) return false;
  return url.protocol === "https:" || LOOPBACK.test(uri) || APP_SCHEME.test(url.protocol);
}

/** The very same text, except that a program on loopback listens on whichever port is free. */
export function matchesRedirect(asked: string, registered: readonly string[]): boolean {
  const withoutPort = (uri: string): string => uri.replace(LOOPBACK, "$1");
  return isAllowedRedirect(asked) && registered.some((uri) => withoutPort(uri) === withoutPort(asked));
}

/** What a person is shown of it. */
export function destinationOf(uri: string): { returnsTo: string; isLocal: boolean } {
  const { protocol, host } = new URL(uri);
  return { returnsTo: protocol.startsWith("http") ? host : `${protocol}//${host}`, isLocal: protocol !== "https:" };
}
