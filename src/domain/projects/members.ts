import { and, asc, eq, sql } from "drizzle-orm";
import { present, Refusal } from "../../base/errors.js";
import { newId } from "../../base/ids.js";
import type { MemberRole } from "../../base/vocabulary.js";
import { members } from "../../db/schema/index.js";
import { recordEvent } from "../core/record-event.js";
import { notFound } from "../core/rows.js";
import type { Reader, Writer } from "../core/tenant.js";
import { type Warned, warnOfNoAdmin } from "./last-admin.js";

export interface Member {
  id: string;
  email: string;
  role: MemberRole;
  hasSignedIn: boolean;
  createdAt: string;
}

const columns = {
  id: members.id,
  email: members.email,
  role: members.role,
  createdAt: members.createdAt,
  hasSignedIn: sql<boolean>`${members.subject} is not null`,
};

const isMember = ({ projectId }: Reader, id: string) => and(eq(members.projectId, projectId), eq(members.id, id));

export function listMembers(tx: Reader): Promise<Member[]> {
  return tx.db.select(columns).from(members).where(eq(members.projectId, tx.projectId)).orderBy(asc(members.email));
}

async function loadMember(tx: Reader, id: string): Promise<Member> {
  const [member] = await tx.db.select(columns).from(members).where(isMember(tx, id));
  if (!member) throw notFound("member", id, "GET /api/v1/members");
  return member;
}

export async function addMember(tx: Writer, { email, role }: Pick<Member, "email" | "role">): Promise<Member> {
  const [added] = await tx.db
    .insert(members)
    .values({ projectId: tx.projectId, id: newId("mem"), email, role })
    .onConflictDoNothing()
    .returning(columns);
  if (!added) throw new Refusal("conflict", `${email} is already a member. Change their role instead.`);
  recordEvent(tx, "member.added", added, `Added ${email} as ${role}`, { role });
  return added;
}

export async function setMemberRole(tx: Writer, id: string, role: MemberRole): Promise<Member & Warned> {
  const before = await loadMember(tx, id);
  if (before.role === role) return before;
  const [member] = await tx.db.update(members).set({ role }).where(isMember(tx, id)).returning(columns);
  recordEvent(tx, "member.updated", before, `Changed the role of ${before.email} to ${role}`, { role });
  return { ...present(member), ...(await warnOfNoAdmin(tx, "member", before.role)) };
}

/** Their connected clients go with the row, and their sign-ins no longer lead here. */
export async function removeMember(tx: Writer, id: string): Promise<Warned> {
  const member = await loadMember(tx, id);
  await tx.db.delete(members).where(isMember(tx, id));
  recordEvent(tx, "member.removed", member, `Removed ${member.email}`, {});
  return warnOfNoAdmin(tx, "member", member.role);
}
