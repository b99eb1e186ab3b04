// What the operator does. It spans projects, so it acts as the owner.

import { asc, eq } from "drizzle-orm";
import { present, Refusal } from "../../base/errors.js";
import { newId } from "../../base/ids.js";
import { quoted } from "../../base/text.js";
import type { Database } from "../../db/database.js";
import type { Queries } from "../../db/driver.js";
import { projects } from "../../db/schema/index.js";
import type { Caller } from "../core/caller.js";
import { type Project, projectColumns } from "./project.js";
import { DEFAULT_SETTINGS } from "./settings.js";
import { insertToken } from "./tokens.js";

export interface CreatedProject {
  project: Project;
  tokens: { admin: string; write: string };
}

/** The operator inside one project, for managing its tokens. */
export function operatorIn(projectId: string): Caller {
  return { projectId, principal: { id: "operator", kind: "machine", name: "operator" }, role: "admin" };
}

export async function insertBareProject(db: Queries, name: string, id = newId("prj")): Promise<Project> {
  const [project] = await db
    .insert(projects)
    .values({ id, name, settings: DEFAULT_SETTINGS })
    .returning(projectColumns);
  return present(project);
}

export async function insertProject(db: Queries, name: string): Promise<CreatedProject> {
  const project = await insertBareProject(db, name);
  const projectId = project.id;
  const admin = await insertToken({ db, projectId }, { name: "admin", role: "admin" });
  const write = await insertToken({ db, projectId }, { name: "agents", role: "write" });
  return { project, tokens: { admin: admin.token, write: write.token } };
}

export function createProject(database: Database, name: string): Promise<CreatedProject> {
  return database.asOwner((db) => insertProject(db, name));
}

export function listProjects(database: Database): Promise<Project[]> {
  return database.asOwner((db) =>
    db.select(projectColumns).from(projects).orderBy(asc(projects.createdAt), asc(projects.id)),
  );
}

export async function deleteProject(database: Database, id: string): Promise<void> {
  const deleted = await database.asOwner(async (db) => {
    // A large project takes longer than a tenant's call may.
    await db.execute("set local statement_timeout = 0");
    return db.delete(projects).where(eq(projects.id, id)).returning({ id: projects.id });
  });
  if (deleted.length === 0) {
    throw new Refusal("not_found", `There is no project ${quoted(id)}. Find the id with specyard project list.`);
  }
}
