// Which server a command talks to, and with which token.
import { join } from "node:path";
import { type ClientConfig, readClientConfig } from "../base/config.js";
import { readNote } from "../base/data-folder.js";
import { type Credential, Server } from "../client/server.js";

const DEFAULT_URL = "http://127.0.0.1:4747";

export function serverUrl({ url, dataDir }: ClientConfig = readClientConfig()): string {
  const { origin, pathname } = new URL(url ?? readNote(dataDir, "address") ?? DEFAULT_URL);
  // People paste the URL that they gave their editor.
  return origin + pathname.replace(/\/(mcp(\/[^/]*)?)?$/, "");
}

export function hasProjectToken(): boolean {
  return readClientConfig().token !== undefined;
}

export function asProject(): Server {
  const config = readClientConfig();
  const credential = projectCredential(config);
  if (credential) return new Server(serverUrl(config), credential);
  throw new Error(
    "Set SPECYARD_TOKEN to a project's token. In the server's folder, specyard token create <name> makes one.",
  );
}

export function asOperator(): Server {
  const config = readClientConfig();
  const credential = operatorCredential(config) ?? projectCredential(config);
  if (credential) return new Server(serverUrl(config), credential);
  throw new Error(
    "This takes the operator's token. Set SPECYARD_ADMIN_TOKEN, or with the embedded database run the command in " +
      "the folder where the server was started.",
  );
}

function projectCredential({ token }: ClientConfig): Credential | undefined {
  if (token === undefined) return undefined;
  if (/^[!-~]+$/.test(token)) return { token, source: "SPECYARD_TOKEN" };
  throw new Error("SPECYARD_TOKEN has a space or a character that no token has. Set it to the token alone.");
}

function operatorCredential(config: ClientConfig): Credential | undefined {
  const { operatorToken, dataDir } = config;
  if (operatorToken !== undefined) return { token: operatorToken, source: "SPECYARD_ADMIN_TOKEN" };
  // The folder's token goes only to the folder's own server.
  const isOwnServer = serverUrl(config).replace("//localhost:", "//127.0.0.1:") === readNote(dataDir, "address");
  const token = isOwnServer ? readNote(dataDir, "admin-token") : undefined;
  return token === undefined ? undefined : { token, source: join(dataDir, "admin-token") };
}
