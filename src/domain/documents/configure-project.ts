import { invalidateVerdicts } from "../contracts/verdict-cache.js";
import type { Writer } from "../core/tenant.js";
import type { Project } from "../projects/project.js";
import { updateProject } from "../projects/project.js";

/** Renames the project, or changes some of its settings. Those bear on the gate's verdicts, so this stands above it. */
export async function configureProject(tx: Writer, changes: Parameters<typeof updateProject>[1]): Promise<Project> {
  const project = await updateProject(tx, changes);
  if (changes.settings) await invalidateVerdicts(tx);
  return project;
}
