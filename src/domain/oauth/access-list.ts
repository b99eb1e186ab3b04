// All that can call a project in one list, so that a review of its tokens misses no connected client.

import type { Reader, Writer } from "../core/tenant.js";
import type { Warned } from "../projects/last-admin.js";
import { listTokens, revokeToken, type TokenInfo } from "../projects/tokens.js";
import { endConnection, listConnections } from "./connections.js";

export interface ListedAccess extends TokenInfo {
  kind: "token" | "client";
}

export async function listAccess(tx: Reader): Promise<ListedAccess[]> {
  const [tokens, connections] = await Promise.all([listTokens(tx), listConnections(tx)]);
  return [
    ...tokens.map((token): ListedAccess => ({ ...token, kind: "token" })),
    ...connections.map(
      ({ clientName, actsFor, returnsTo, ...rest }): ListedAccess => ({
        ...rest,
        kind: "client",
        name: `${clientName}, for ${actsFor}`,
      }),
    ),
  ];
}

export async function revokeAccess(tx: Writer, id: string): Promise<Warned> {
  return (await endConnection(tx, id)) ? {} : revokeToken(tx, id);
}
