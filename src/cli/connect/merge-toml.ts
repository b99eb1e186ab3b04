import { parse, patch } from "@decimalturn/toml-patch";
import { z } from "zod";

const entry = z.record(z.string(), z.unknown());
const servers = z.object({ mcp_servers: z.record(z.string(), entry).optional() });

/** Codex refuses these beside `url`. */
const NOT_WITH_URL = ["command", "args", "env", "env_vars", "cwd", "bearer_token"];

/** Sets the server that `ours` holds in Codex's configuration. Everything else stays as it was typed. */
export function mergeToml(theirs: string, ours: string): string {
  const document = parse(theirs);
  const known = servers.safeParse(document);
  if (!known.success) throw new Error("mcp_servers must be a table of tables");
  const current = known.data.mcp_servers?.specyard;
  // TOML lets no later table add to one that was written inline.
  if (!current && !/^\s*mcp_servers\s*=/m.test(theirs)) {
    const newline = theirs.includes("\r\n") ? "\r\n" : "\n";
    return theirs.trimEnd() + `\n\n${ours}`.replaceAll("\n", newline);
  }
  const kept = Object.entries(current ?? {}).filter(([key]) => !NOT_WITH_URL.includes(key));
  const specyard = { ...Object.fromEntries(kept), ...servers.parse(parse(ours)).mcp_servers?.specyard };
  return patch(theirs, { ...document, mcp_servers: { ...known.data.mcp_servers, specyard } });
}
