import type { IssuedToken, TokenInfo } from "../../domain/projects/tokens.js";
import type { Page } from "../../page.js";
import { counted } from "../../text.js";
import type { Role } from "../../vocabulary.js";
import { type Outcome, table } from "../output.js";
import { allProjects } from "../project/run.js";
import { asOperator, asProject, hasProjectToken } from "../remote/find-server.js";
import type { Server } from "../remote/server.js";

interface Flags {
  project?: string;
}

/** A project's admin and the operator reach the same tokens at different paths. */
async function tokensOf({ project }: Flags): Promise<{ server: Server; path: string }> {
  if (project === undefined && hasProjectToken()) return { server: asProject(), path: "/api/v1/tokens" };
  const id = project ?? (await onlyProject());
  return { server: asOperator(), path: `/api/v1/projects/${encodeURIComponent(id)}/tokens` };
}

async function onlyProject(): Promise<string> {
  const { items } = await allProjects();
  const [only] = items;
  if (only && items.length === 1) return only.id;
  throw new Error(
    `The server has ${counted(items.length, "project")}. Give --project with an id from specyard project list.`,
  );
}

export async function createToken(name: string, flags: Flags & { role: Role }): Promise<Outcome> {
  const { server, path } = await tokensOf(flags);
  const data = await server.json<IssuedToken>("POST", path, { name, role: flags.role });
  const made = `Made the ${data.role} token "${data.name}" (${data.id}). It is shown only this once:`;
  return { data, lines: [made, "", `  ${data.token}`] };
}

export async function listTokens(flags: Flags): Promise<Outcome> {
  const { server, path } = await tokensOf(flags);
  const data = await server.json<Page<TokenInfo>>("GET", path);
  const rows = data.items.map(({ id, name, role, createdAt }) => [id, role, createdAt.slice(0, 10), name]);
  return { data, lines: table([["ID", "ROLE", "CREATED", "NAME"], ...rows]) };
}

export async function revokeToken(id: string, flags: Flags): Promise<Outcome> {
  // The secret would end up in a URL, and in the error that repeats it.
  if (id.startsWith("spy_")) throw new Error("That is the token itself. Give its id, from specyard token list.");
  const { server, path } = await tokensOf(flags);
  const data = await server.json("DELETE", `${path}/${encodeURIComponent(id)}`);
  return { data, lines: [`Revoked the token ${id}.`] };
}
