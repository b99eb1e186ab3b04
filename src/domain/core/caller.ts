import type { Role } from "../../base/vocabulary.js";

/** Who acts. Sessions and idempotency keys belong to `id`, so they outlive a credential that is renewed. */
export interface Principal {
  id: string;
  kind: "person" | "machine";
  name: string;
}

/** What a call came with. A `sign-in` is the board's, so a person is at the other end. A `client` came by OAuth. */
export interface Credential {
  kind: "token" | "sign-in" | "client";
  /** The id of the token or the connection, or the hash of the sign-in. */
  id: string;
  /** Of a client: what it calls itself, and the address that its token is for. */
  clientName?: string;
  audience?: string;
}

/** For the event log. A client's name is its own word, so it never stands alone. */
export function viaOf({ kind, clientName }: Credential): string {
  if (kind === "client") return `client: ${clientName}`;
  return kind === "sign-in" ? "board" : kind;
}

/** A work session whose holder has handed the work to an agent. */
export interface DelegatedSession {
  id: string;
  agent: string;
  ticketId: string;
  ticketNumber: number;
}

export interface Caller {
  projectId: string;
  principal: Principal;
  /** Unset for the server itself and for its operator. */
  credential?: Credential;
  role: Role;
  /** Set for a session's token, which may do far less than its role. */
  session?: DelegatedSession;
}

/** The author of what nobody asked for, such as the news of a lapsed lease. */
export const SERVER: Principal = { id: "specyard", kind: "machine", name: "Specyard" };

export function serverIn(projectId: string): Caller {
  return { projectId, principal: SERVER, role: "admin" };
}
