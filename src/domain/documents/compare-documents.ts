import type { Comparer, Source } from "../../comparison/types.js";
import type { Reader, Tenant } from "../core/tenant.js";
import { findTicket } from "../tickets/ticket.js";
import { pack } from "../workspace/contents.js";
import {
  indexFrom,
  type Manifest,
  manifestOf,
  noSuchFile,
  overlay,
  proposedBy,
  requireRevision,
} from "../workspace/files.js";
import { workspacePath } from "../workspace/path.js";

async function manifestFor(
  tx: Reader,
  { path, revision, ticketId }: Extract<Source, { path: string }>,
): Promise<Manifest> {
  const root = workspacePath(path);
  await requireRevision(tx, revision);
  const proposed = ticketId === undefined ? [] : await proposedBy(tx, (await findTicket(tx, ticketId)).id);
  const stored = await indexFrom(tx, [root, ...proposed.flatMap(({ refs }) => refs)], revision);
  const manifest = manifestOf(overlay(stored, proposed), root);
  if (!manifest) throw noSuchFile(root, revision);
  return manifest;
}

/** The diff tools over a project's workspace. */
export function workspaceComparer(tenant: Tenant): Comparer {
  const locate = async (source: Source) => ("text" in source ? source : tenant.read((tx) => manifestFor(tx, source)));
  const load = async (side: { text: string } | Manifest) => ("text" in side ? side : pack(tenant, side));
  return {
    async compare(beforeSource, afterSource, options) {
      const [before, after] = [await locate(beforeSource), await locate(afterSource)];
      return tenant.workers.cached(tenant.caller.projectId, "compare", [before, after, options], async () => ({
        before: await load(before),
        after: await load(after),
        options,
      }));
    },
  };
}
