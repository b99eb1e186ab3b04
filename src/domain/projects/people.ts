// A person, across projects. Like authentication, this acts as the owner.
import { and, asc, eq, isNull, notInArray, sql } from "drizzle-orm";
import { present, Refusal } from "../../base/errors.js";
import { newId, sha256 } from "../../base/ids.js";
import type { MemberRole } from "../../base/vocabulary.js";
import type { Database } from "../../db/database.js";
import type { Queries } from "../../db/driver.js";
import { members, projects } from "../../db/schema/index.js";
import { insertBareProject } from "./operator.js";
import { type Project, projectColumns } from "./project.js";

/** As the identity provider knows them. The email is verified, and in lower case. */
export interface Person {
  issuer: string;
  subject: string;
  email: string;
}

export interface Membership {
  id: string;
  name: string;
  role: MemberRole;
}

/** Their projects. Memberships that were waiting for their email become theirs here, for good. */
export async function membershipsOf(db: Queries, { issuer, subject, email }: Person): Promise<Membership[]> {
  const isTheirs = and(eq(members.subject, subject), eq(members.issuer, issuer));
  const joined = db.select({ id: members.projectId }).from(members).where(isTheirs);
  await db
    .update(members)
    .set({ issuer, subject })
    .where(and(eq(members.email, email), isNull(members.subject), notInArray(members.projectId, joined)));
  return db
    .select({ id: projects.id, name: projects.name, role: members.role })
    .from(members)
    .innerJoin(projects, eq(projects.id, members.projectId))
    .where(isTheirs)
    .orderBy(asc(members.createdAt));
}

/** `creators` holds addresses, and domains as `@domain`. */
export function mayCreateProjects({ email }: Person, creators: readonly string[]): boolean {
  return creators.includes(email) || creators.includes(email.slice(email.lastIndexOf("@")));
}

/** They are its one admin, and it has no token yet. */
export function createOwnProject(
  database: Database,
  person: Person,
  { name, key }: { name: string; key?: string },
  creators: readonly string[],
): Promise<Project> {
  if (!mayCreateProjects(person, creators)) {
    throw new Refusal(
      "forbidden",
      `${person.email} may not create projects. The operator lists who may in SPECYARD_PROJECT_CREATORS.`,
    );
  }
  return database.asOwner(async (db) => {
    // No project exists yet to remember the key in, so the key decides the id, and a repeat finds that taken.
    const id = key && `prj_${sha256(JSON.stringify([person.issuer, person.subject, name, key])).slice(0, 16)}`;
    if (id) await db.execute(sql`select pg_advisory_xact_lock(hashtext(${id}))`);
    if (id && (await membershipsOf(db, person)).some((each) => each.id === id)) {
      return present((await db.select(projectColumns).from(projects).where(eq(projects.id, id)))[0]);
    }
    const project = await insertBareProject(db, name, id);
    await db.insert(members).values({ ...person, projectId: project.id, id: newId("mem"), role: "admin" });
    return project;
  });
}
