import { createInterface } from "node:readline/promises";
import type { Page } from "../../base/page.js";
import { oneLine } from "../../diff/format/report.js";
import type { CreatedProject } from "../../domain/projects/operator.js";
import type { Project } from "../../domain/projects/project.js";
import { asOperator } from "../find-server.js";
import { indented, type Outcome, table } from "../output.js";
import { withProgress } from "../progress.js";

export function tokenLines({ tokens }: CreatedProject): string[] {
  const rows = [
    ["admin token, to sign in to the board:", tokens.admin],
    ["write token, for your agents:", tokens.write],
  ];
  return ["Keep its tokens: they are shown only this once.", "", ...indented(table(rows))];
}

export async function createProject(name: string): Promise<Outcome> {
  const data = await asOperator().json<CreatedProject>("POST", "/api/v1/projects", { name });
  return { data, lines: [`Made the project "${data.project.name}" (${data.project.id}).`, ...tokenLines(data)] };
}

export function allProjects(): Promise<Page<Project>> {
  return asOperator().json("GET", "/api/v1/projects");
}

export async function listProjects(): Promise<Outcome> {
  const data = await allProjects();
  if (data.total === 0) return { data, lines: ["There is no project yet. Make one with specyard project create."] };
  const rows = data.items.map(({ id, name, createdAt }) => [id, createdAt.slice(0, 10), name]);
  return { data, lines: table([["ID", "CREATED", "NAME"], ...rows]) };
}

export async function deleteProject(id: string, { yes }: { yes?: boolean }): Promise<Outcome> {
  if (process.stdin.isTTY && !yes) await confirmDeletion(id);
  const server = asOperator();
  const data = await withProgress("Deleting", async () =>
    server.read(await server.send("DELETE", `/api/v1/projects/${encodeURIComponent(id)}`, { patient: true })),
  );
  return { data, lines: [`Deleted the project ${id}.`] };
}

async function confirmDeletion(id: string): Promise<void> {
  const project = (await allProjects()).items.find((each) => each.id === id);
  // The server has the words for an unknown id.
  if (!project) return;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const question = `Delete "${oneLine(project.name)}" with all its tickets and documents, for good? [y/N] `;
  const answer = await terminal.question(question).finally(() => terminal.close());
  if (!/^y(es)?$/i.test(answer.trim())) throw new Error("Nothing was deleted.");
}
