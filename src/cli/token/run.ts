import { moment } from "../../base/fields.js";
import type { Page } from "../../base/page.js";
import { counted } from "../../base/text.js";
import type { Role } from "../../base/vocabulary.js";
import { ServerError } from "../../client/server-error.js";
import type { Warned } from "../../domain/projects/last-admin.js";
import type { IssuedToken, TokenInfo } from "../../domain/projects/tokens.js";
import { asOperator, asProject, hasProjectToken } from "../find-server.js";
import { type Outcome, table } from "../output.js";
import { allProjects } from "../project/run.js";

interface Flags {
  project?: string;
}

/** A project's admin and the operator reach the same tokens at different paths. */
async function askTokens<Result>({ project }: Flags, method: string, path = "", body?: object): Promise<Result> {
  if (project === undefined && hasProjectToken()) {
    return asProject().json<Result>(method, `/api/v1/tokens${path}`, body).catch(adviseOnRole);
  }
  const id = project ?? (await onlyProject());
  return asOperator().json(method, `/api/v1/projects/${encodeURIComponent(id)}/tokens${path}`, body);
}

/** A shell that starts agents has their write token set, which hides the operator's. */
function adviseOnRole(error: unknown): never {
  if (!(error instanceof ServerError && error.details.code === "forbidden")) throw error;
  const advice = "Put an admin token in SPECYARD_TOKEN, or unset it to act as the operator.";
  throw new ServerError(`${error.message} ${advice}`, error.details);
}

async function onlyProject(): Promise<string> {
  const { items } = await allProjects();
  const [only] = items;
  if (only && items.length === 1) return only.id;
  throw new Error(
    `The server has ${counted(items.length, "project")}. Give --project with an id from specyard project list.`,
  );
}

export async function createToken(name: string, flags: Flags & { role: Role; expires?: string }): Promise<Outcome> {
  const { error } = moment.optional().safeParse(flags.expires);
  if (error) throw new Error(`--expires ${error.issues[0]?.message}.`);
  const data = await askTokens<IssuedToken>(flags, "POST", "", { name, role: flags.role, expiresAt: flags.expires });
  const until = data.expiresAt ? `, which works until ${data.expiresAt}` : "";
  const made = `Made the ${data.role} token "${data.name}" (${data.id})${until}. It is shown only this once:`;
  return { data, lines: [made, "", `  ${data.token}`] };
}

export async function listTokens(flags: Flags): Promise<Outcome> {
  const data = await askTokens<Page<TokenInfo>>(flags, "GET");
  const rows = data.items.map(({ id, name, role, createdAt, lastUsedAt, expiresAt }) => [
    id,
    role,
    ...[createdAt, lastUsedAt, expiresAt].map((at) => at?.slice(0, 10) ?? "-"),
    name,
  ]);
  return { data, lines: table([["ID", "ROLE", "CREATED", "USED", "EXPIRES", "NAME"], ...rows]) };
}

export async function revokeToken(id: string, flags: Flags): Promise<Outcome> {
  // The secret would end up in a URL, and in the error that repeats it.
  if (id.startsWith("spy_")) throw new Error("That is the token itself. Give its id, from specyard token list.");
  const data = await askTokens<Warned>(flags, "DELETE", `/${encodeURIComponent(id)}`);
  return { data, lines: [`Revoked the token ${id}.`, ...(data.warning ? [data.warning] : [])] };
}
