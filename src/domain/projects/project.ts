import { eq } from "drizzle-orm";
import { present } from "../../base/errors.js";
import { projects, type Settings } from "../../db/schema/index.js";
import { recordEvent } from "../core/record-event.js";
import { notFound } from "../core/rows.js";
import type { Reader, Writer } from "../core/tenant.js";

export const projectColumns = {
  id: projects.id,
  name: projects.name,
  settings: projects.settings,
  createdAt: projects.createdAt,
  updatedAt: projects.updatedAt,
};

export type Project = Pick<typeof projects.$inferSelect, keyof typeof projectColumns>;

/** The scope comes from the token. An id that a caller sends can only agree with it. */
export function requireOwnProject(tx: Reader, id: string | undefined): void {
  if (id === undefined || id === tx.projectId) return;
  throw notFound("project", id, `get({type: "project"}); this token's is ${tx.projectId}`);
}

export async function getProject(tx: Reader, id?: string): Promise<Project> {
  requireOwnProject(tx, id);
  const [project] = await tx.db.select(projectColumns).from(projects).where(eq(projects.id, tx.projectId));
  if (!project) throw notFound("project", tx.projectId);
  return project;
}

export async function updateProject(
  tx: Writer,
  changes: { name?: string; settings?: Partial<Settings> },
): Promise<Project> {
  const [project] = await tx.db
    .update(projects)
    .set({ name: changes.name, settings: { ...tx.settings, ...changes.settings } })
    .where(eq(projects.id, tx.projectId))
    .returning(projectColumns);
  const named = Object.entries({ name: changes.name, ...changes.settings }).filter(([, value]) => value !== undefined);
  const summary = named.map(([name, value]) => (name === "policy" ? name : `${name} to ${value}`)).join(", ");
  if (summary)
    recordEvent(tx, "project.updated", {}, `Set the project's ${summary}`, { fields: named.map(([name]) => name) });
  return present(project);
}
