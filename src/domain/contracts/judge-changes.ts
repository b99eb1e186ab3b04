import { Refusal } from "../../base/errors.js";
import { sha256 } from "../../base/ids.js";
import { unique } from "../../base/lists.js";
import type { FileEntry } from "../../comparison/file-index.js";
import { overlay, reachedFrom } from "../../comparison/file-index.js";
import type { Verdict as Comparison, JudgeJob } from "../../comparison/worker/judge.js";
import type { InspectedFile } from "../../comparison/worker/tasks.js";
import type { Writer } from "../core/tenant.js";
import { policyOf } from "../projects/settings.js";
import { contentsOf } from "../workspace/contents.js";
import { indexFrom, referrersOf } from "../workspace/files.js";
import { NEEDS_APPROVAL } from "./gate-rule.js";
import { guardedAmong } from "./guarded-paths.js";
import { findLastWhole } from "./last-whole.js";

export interface Verdict extends Comparison {
  /** It is guarded, or a contract of the ticket. The others are only reported. */
  isGuarded: boolean;
}

export interface JudgeRequest {
  changes: readonly FileEntry[];
  /** Those of the changes whose content is not stored yet. */
  fresh?: readonly InspectedFile[];
  /** For a proposal: the ticket's contracts. Every document in a proposal is reported, guarded or not. */
  declared?: readonly string[];
  /** Whether a guarded document that cannot be compared refuses the change. */
  enforced: boolean;
  /** The latest, unless it is given. */
  revision?: number;
}

/** Compares every document that these changes touch, itself or through a `$ref`, with the workspace. */
export async function judgeChanges(tx: Writer, request: JudgeRequest): Promise<Verdict[]> {
  const { changes, declared, enforced, fresh, revision } = request;
  const changed = changes.map(({ path }) => path);
  const touched = [...(await referrersOf(tx, changed, revision)).keys()];
  const named = new Set([...(declared ?? []), ...(await guardedAmong(tx, touched))]);
  const guarded = new Set(touched.filter((path) => named.has(path)).sort());
  if (guarded.size === 0 && !declared) return [];

  const wanted = [...guarded, ...changes.flatMap(({ path, refs }) => [path, ...refs])];
  const before = await indexFrom(tx, wanted, revision);
  const after = overlay(before, changes);
  const parts = changes.flatMap(({ path, refs }) => refs.filter((ref) => ref !== path));
  const covered = new Set([...reachedFrom(before, guarded), ...reachedFrom(after, guarded), ...parts]);
  const roots = [...guarded, ...(declared ? changed.filter((path) => !covered.has(path)) : [])];
  if (roots.length === 0) return [];

  // An earlier revision is judged for an approval that release 1.0 stored, and that release had no policy.
  const options = revision === undefined ? policyOf(tx.settings) : {};
  // The key holds the hash of every file compared, so the commit rests on exactly what was judged.
  const versions = [...before.values()].map(({ path, hash, revision }) => [path, hash, revision]);
  const key = sha256(
    JSON.stringify([
      roots,
      guarded.size,
      enforced,
      options,
      versions.sort(),
      changes.map(({ path, hash }) => [path, hash]),
    ]),
  );
  return tx.outside(key, async (tenant) => {
    async function load(): Promise<JudgeJob> {
      const lastWhole = await tenant.read((read) => findLastWhole(read, before, changes, [...guarded]));
      const earlier = [...lastWhole.values()].flatMap((each) => (typeof each === "string" ? [] : each.index));
      return {
        before,
        after,
        changed,
        options,
        rule: NEEDS_APPROVAL,
        contents: await contentsOf(tenant, unique([before, after, ...earlier]), fresh),
        documents: roots.map((path) => ({
          path,
          required: enforced && guarded.has(path),
          lastWhole: lastWhole.get(path),
        })),
      };
    }
    // One job for the whole call, so that its limits on time and memory hold for all the documents together.
    const verdicts = await tenant.workers.cached(tenant.caller.projectId, "judge", key, load).catch((error) => {
      // A comparison that cannot be made refuses, but only where there is a gate to refuse.
      if ((enforced && guarded.size > 0) || !(error instanceof Refusal)) throw error;
      return [];
    });
    return verdicts.map((verdict) => ({ ...verdict, isGuarded: guarded.has(verdict.path) }));
  });
}

export const hasBreaks = ({ fingerprints }: Verdict): boolean => fingerprints.length > 0;
