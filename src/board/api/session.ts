import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import { replaceSession, SESSION_KEY } from "./cache.js";
import { currentProject, setCurrentProject } from "./project.js";
import { hasStatus, request } from "./request.js";
import type { Role, SignedIn } from "./types.js";

const RANK: Record<Role, number> = { read: 0, write: 1, ci: 2, admin: 3 };
const NOT_A_TOKEN =
  "That token is unknown or revoked, or has expired. Paste a whole project token: it starts with spy_.";

export const SessionContext = createContext<SignedIn | null>(null);

let hasOpened = false;

async function readSession(): Promise<SignedIn | null> {
  const session = await request<SignedIn>("GET", "session").catch((error) =>
    hasStatus(error, 401) ? null : Promise.reject(error),
  );
  // A project that was only remembered may be out of reach by now, while others are not.
  if (!session && !hasOpened && currentProject() && !new URLSearchParams(location.search).has("project")) {
    setCurrentProject(undefined);
    return readSession();
  }
  if (session && !hasOpened) stayIn(session);
  return session;
}

/** From here on the tab stays in this project, whatever other tabs sign in to. */
function stayIn({ project }: SignedIn): void {
  hasOpened = true;
  setCurrentProject(project.id);
}

/** Null while nobody is signed in. */
export function useSessionQuery(): UseQueryResult<SignedIn | null> {
  return useQuery({ queryKey: SESSION_KEY, queryFn: readSession });
}

export function useSession(): SignedIn {
  const session = use(SessionContext);
  if (!session) throw new Error("Only the signed-in views have a session");
  return session;
}

export function useMay(needed: Role): boolean {
  return RANK[useSession().token.role] >= RANK[needed];
}

/** A pipeline states facts and approves nothing, whatever the setting. */
export function useMayApproveReviews(): boolean {
  const { token, project } = useSession();
  return useMay(project.settings.reviewApprover) && token.role !== "ci";
}

export async function signIn(token: string): Promise<void> {
  // fetch refuses other characters in a header, as if the network had failed.
  if (!/^[!-~]+$/.test(token)) throw new Error(NOT_A_TOKEN);
  const session = await request<SignedIn>("POST", "session", { token }).catch((error) => {
    // The server's own message is about configuring an MCP client.
    throw hasStatus(error, 401) ? new Error(NOT_A_TOKEN) : error;
  });
  stayIn(session);
  // A link's page, such as /tickets/3, would be another one in this token's project.
  const linked = new URLSearchParams(location.search).get("project");
  if (linked && linked !== session.project.id && !location.pathname.startsWith("/oauth/"))
    history.replaceState(null, "", "/");
  replaceSession(session);
}

export async function signOut(): Promise<void> {
  await request("DELETE", "session");
  replaceSession(null);
}
