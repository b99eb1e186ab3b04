import { unique } from "../../base/lists.js";
import { someOf } from "../../base/text.js";
import type { FileEntry, FileIndex } from "../../comparison/file-index.js";
import { overlay, reachedFrom } from "../../comparison/file-index.js";
import type { Comparer, ComparisonPage, PageOptions, Revisions, Source } from "../../comparison/types.js";
import { proposedBy } from "../contracts/proposed-files.js";
import type { Reader, Tenant } from "../core/tenant.js";
import { workspacePath } from "../core/workspace-path.js";
import { getProject } from "../projects/project.js";
import { policyOf } from "../projects/settings.js";
import { locateTicket } from "../tickets/resolve-tickets.js";
import { contentsOf } from "../workspace/contents.js";
import { changedBetween, indexFrom, latestRevision, noSuchFile, requireRevision } from "../workspace/files.js";
import type { Surroundings } from "./file-roles.js";
import { rolesIn, surroundingsOf } from "./file-roles.js";

type Stored = Extract<Source, { path: string }>;
type Moment = Omit<Stored, "path">;

async function proposalAt(tx: Reader, { revision, ticketId }: Moment): Promise<FileEntry[]> {
  await requireRevision(tx, revision);
  return ticketId === undefined ? [] : proposedBy(tx, (await locateTicket(tx, ticketId)).id);
}

/** All that these documents reach at one moment. */
async function indexAt(tx: Reader, roots: string[], moment: Moment): Promise<FileIndex> {
  const proposed = await proposalAt(tx, moment);
  const index = overlay(
    await indexFrom(tx, [...roots, ...proposed.flatMap(({ refs }) => refs)], moment.revision),
    proposed,
  );
  const reached = reachedFrom(index, roots);
  return new Map([...index].filter(([path]) => reached.has(path)));
}

const hashesIn = (index: FileIndex): unknown => [...index.values()].map(({ path, hash }) => [path, hash]).sort();

async function around(tx: Reader, paths: string[], moment: Moment): Promise<Surroundings> {
  return surroundingsOf(tx, paths, { revision: moment.revision, proposed: await proposalAt(tx, moment) });
}

/** The diff tools over a project's workspace. */
export function workspaceComparer(tenant: Tenant): Comparer {
  const { projectId } = tenant.caller;

  async function throughDocuments(documents: string[], sides: [Moment, Moment], options: PageOptions, part?: string) {
    const [before, after] = await tenant.read(
      async (tx) => [await indexAt(tx, documents, sides[0]), await indexAt(tx, documents, sides[1])] as const,
    );
    const identity = [documents, part, hashesIn(before), hashesIn(after), options];
    return tenant.workers.cached(projectId, "compareRevisions", identity, async () => ({
      before,
      after,
      documents,
      part,
      options,
      contents: await contentsOf(tenant, [before, after]),
    }));
  }

  async function locate(source: Source): Promise<{ text: string } | { root: string; index: FileIndex }> {
    if ("text" in source) return source;
    const root = workspacePath(source.path);
    const index = await tenant.read((tx) => indexAt(tx, [root], source));
    if (!index.get(root)?.hash) throw noSuchFile(root, source.revision);
    return { root, index };
  }

  async function alone(beforeSource: Source, afterSource: Source, options: PageOptions): Promise<ComparisonPage> {
    const sides = [await locate(beforeSource), await locate(afterSource)] as const;
    const identity = sides.map((side) => ("text" in side ? side : [side.root, hashesIn(side.index)]));
    return tenant.workers.cached(projectId, "compare", [identity, options], async () => ({
      before: sides[0],
      after: sides[1],
      options,
      contents: await contentsOf(
        tenant,
        sides.flatMap((side) => ("text" in side ? [] : side.index)),
      ),
    }));
  }

  async function withPolicy(options: PageOptions): Promise<PageOptions> {
    return { ...options, ...policyOf((await tenant.read(getProject)).settings) };
  }

  return {
    async compare(before, after, asked) {
      const options = await withPolicy(asked);
      const stored = [after, before].find((source) => "path" in source);
      if (!stored) return alone(before, after, options);
      const path = workspacePath(stored.path);
      const { documents, index } = await tenant.read((tx) => around(tx, [path], stored));
      if (documents.length === 0 || documents.includes(path)) return alone(before, after, options);

      // Whether a part is read or written, and by which operations, only its documents say.
      const isTwoVersions = "path" in before && "path" in after && workspacePath(before.path) === path;
      const hasOperations = documents.some((each) => index.get(each)?.kind !== "json-schema");
      const isAsked = options.direction !== undefined || options.kind !== "auto";
      const partOf = `${path} is a part of ${someOf(documents)}`;
      const whole =
        "To compare whole revisions, leave out both paths and give beforeRevision, afterRevision or afterTicketId.";
      if (isTwoVersions && hasOperations && !isAsked) {
        await Promise.all([locate(before), locate(after)]);
        const page = await throughDocuments(documents, [before, after], options, path);
        return { ...page, partOf: documents, message: `${partOf}, so it was judged as those use it. ${whole}` };
      }
      const message = `${partOf}, and was judged alone, as a ${options.direction ?? "request"}. ${whole}`;
      return { ...(await alone(before, after, options)), partOf: documents, message };
    },

    async compareRevisions({ beforeRevision, afterRevision, afterTicketId }: Revisions, options) {
      const { sides, documents, unused } = await tenant.read(async (tx) => {
        const after = { revision: afterRevision, ticketId: afterTicketId };
        const proposed = await proposalAt(tx, after);
        const to = afterRevision ?? (await latestRevision(tx));
        const from = beforeRevision ?? (afterTicketId === undefined ? Math.max(0, to - 1) : to);
        const before = { revision: from };
        const changed = unique([...(await changedBetween(tx, from, to)), ...proposed.map(({ path }) => path)]);
        const was = await around(tx, changed, before);
        const is = await around(tx, changed, after);
        // A file that became a part, or stopped being one, is judged through its document.
        const isPart = (each: Surroundings, path: string) =>
          each.index.get(path)?.hash && !each.documents.includes(path) && rolesIn(each, [path])[0]?.role === "part";
        const documents = unique([...was.documents, ...is.documents]).filter(
          (path) => !changed.includes(path) || !(isPart(was, path) || isPart(is, path)),
        );
        const unused = rolesIn(is, changed).filter(({ path, role }) => role === "unused" && is.index.get(path)?.hash);
        return { sides: [before, after] satisfies [Moment, Moment], documents: documents.sort(), unused };
      });
      const page = await throughDocuments(documents, sides, await withPolicy(options));
      return unused.length > 0 ? { ...page, unused: unused.map(({ path }) => path) } : page;
    },
  };
}
