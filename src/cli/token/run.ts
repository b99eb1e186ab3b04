import type { IssuedToken, TokenInfo } from "../../domain/projects/tokens.js";
import type { Page } from "../../page.js";
import { counted } from "../../text.js";
import type { Role } from "../../vocabulary.js";
import { type Outcome, table } from "../output.js";
import { allProjects } from "../project/run.js";
import { asOperator, asProject, hasProjectToken } from "../remote/find-server.js";

export async function createToken(name: string, { role, project }: { role: Role; project?: string }): Promise<Outcome> {
  const [server, path] =
    project === undefined && hasProjectToken()
      ? [asProject(), "/api/v1/tokens"]
      : [asOperator(), `/api/v1/projects/${encodeURIComponent(project ?? (await onlyProject()))}/tokens`];
  const data = await server.json<IssuedToken>("POST", path, { name, role });
  const made = `Made the ${data.role} token "${data.name}" (${data.id}). It is shown only this once:`;
  return { data, lines: [made, "", `  ${data.token}`] };
}

async function onlyProject(): Promise<string> {
  const { items } = await allProjects();
  const [only] = items;
  if (only && items.length === 1) return only.id;
  throw new Error(
    `The server has ${counted(items.length, "project")}. Give --project with an id from specyard project list.`,
  );
}

export async function listTokens(): Promise<Outcome> {
  const data = await asProject().json<Page<TokenInfo>>("GET", "/api/v1/tokens");
  const rows = data.items.map(({ id, name, role, createdAt }) => [id, role, createdAt.slice(0, 10), name]);
  return { data, lines: table([["ID", "ROLE", "CREATED", "NAME"], ...rows]) };
}

export async function revokeToken(id: string): Promise<Outcome> {
  // The secret would end up in a URL, and in the error that repeats it.
  if (id.startsWith("spy_")) throw new Error("That is the token itself. Give its id, from specyard token list.");
  const data = await asProject().json("DELETE", `/api/v1/tokens/${encodeURIComponent(id)}`);
  return { data, lines: [`Revoked the token ${id}.`] };
}
