import { type Role, roleAllows } from "../base/vocabulary.js";
import type { SignedIn } from "../http/routes/sign-in.js";
import type { Server } from "./server.js";

/** For a command that should not find out halfway that its token is too weak. Gives the token's project. */
export async function requireRole(server: Server, role: Role, command: string): Promise<SignedIn["project"]> {
  const { project, token } = await server.json<SignedIn>("GET", "/api/v1/session");
  if (roleAllows(token.role, role)) return project;
  throw new Error(
    `specyard ${command} needs a token with the role ${role}, and SPECYARD_TOKEN has ${token.role}. ` +
      `An admin makes one with: specyard token create ${command} --role ${role}`,
  );
}
