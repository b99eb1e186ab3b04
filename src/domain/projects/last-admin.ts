import { and, eq } from "drizzle-orm";
import type { Role } from "../../base/vocabulary.js";
import { members, TOKEN_IS_LIVE, tokens } from "../../db/schema/index.js";
import type { Reader } from "../core/tenant.js";

export interface Warned {
  warning?: string;
}

/** After a token or a member has lost `role`. It is never refused, since a leaked admin token must go at once. */
export async function warnOfNoAdmin({ db, projectId }: Reader, lost: "token" | "member", role: Role): Promise<Warned> {
  if (role !== "admin") return {};
  if ((await db.$count(members, and(eq(members.projectId, projectId), eq(members.role, "admin")))) > 0) return {};
  if ((await db.$count(tokens, and(eq(tokens.projectId, projectId), eq(tokens.role, "admin"), TOKEN_IS_LIVE))) > 0) {
    return lost === "member"
      ? { warning: "That was the last admin among the members. Only an admin token can manage this project now." }
      : {};
  }
  return {
    warning: `This project has no admin now. The operator can make one: specyard token create admin --role admin --project ${projectId}`,
  };
}
