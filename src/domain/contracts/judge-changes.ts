import { Refusal } from "../../base/errors.js";
import { sha256 } from "../../base/ids.js";
import type { Judgement } from "../../comparison/worker/judge.js";
import type { InspectedFile } from "../../comparison/worker/tasks.js";
import type { Tenant, Writer } from "../core/tenant.js";
import { pack } from "../workspace/contents.js";
import { type FileEntry, indexFrom, type Manifest, manifestOf, overlay, reachedFrom } from "../workspace/files.js";
import { guardedRoots } from "./guards.js";

export interface Verdict extends Judgement {
  path: string;
  /** Whether the gate applies to this document. The others are only reported. */
  enforced: boolean;
  /** The hash of every file on both sides. */
  comparison: string;
}

export interface JudgeRequest {
  changes: readonly FileEntry[];
  /** Those of the changes whose content is not stored yet. */
  fresh?: readonly InspectedFile[];
  /** For a proposal: the ticket's contracts. Every document in a proposal is reported, guarded or not. */
  declared?: readonly string[];
}

interface Case {
  path: string;
  enforced: boolean;
  before?: Manifest;
  after?: Manifest;
}

const NOTHING: Judgement = {
  summary: { breaking: 0, warning: 0, info: 0, total: 0 },
  recommendedBump: "none",
  changes: [],
  fingerprints: [],
  broken: [],
};

function removalOf({ root, hashes }: Manifest): Judgement {
  return {
    summary: { breaking: 1, warning: 0, info: 0, total: 1 },
    recommendedBump: "major",
    changes: [
      {
        code: "endpoint-removed",
        severity: "breaking",
        message: `The whole document ${root} was removed.`,
        fingerprint: "",
        side: "before",
        path: "",
      },
    ],
    fingerprints: [sha256(JSON.stringify(hashes))],
    broken: "all",
  };
}

/** Compares every document that these changes touch, itself or through a `$ref`, with the current revision. */
export async function judgeChanges(tx: Writer, request: JudgeRequest): Promise<Verdict[]> {
  const cases = await casesOf(tx, request);
  if (cases.length === 0) return [];
  // The key holds the hash of every file compared, so the commit rests on exactly what was judged.
  return tx.outside(sha256(JSON.stringify(cases)), async (tenant) => {
    const verdicts: Verdict[] = [];
    for (const each of cases) {
      const judgement = await judgeCase(tenant, each, request.fresh).catch((error) => {
        // A comparison that cannot be made refuses, but only where there is a gate to refuse.
        if (each.enforced || !(error instanceof Refusal)) throw error;
      });
      const { path, enforced, before, after } = each;
      const comparison = sha256(JSON.stringify([before, after])).slice(0, 32);
      if (judgement) verdicts.push({ ...judgement, path, enforced, comparison });
    }
    return verdicts;
  });
}

async function casesOf(tx: Writer, { changes, declared }: JudgeRequest): Promise<Case[]> {
  const roots = [...new Set([...(declared ?? []), ...(await guardedRoots(tx))])];
  const before = await indexFrom(tx, [...roots, ...changes.flatMap(({ path, refs }) => [path, ...refs])]);
  const after = overlay(before, changes);
  const caseOf = (path: string, enforced: boolean): Case => ({
    ...{ path, enforced },
    before: manifestOf(before, path),
    after: manifestOf(after, path),
  });

  const cases: Case[] = [];
  const covered = new Set(changes.flatMap(({ path, refs }) => refs.filter((ref) => ref !== path)));
  for (const root of roots) {
    const reached = new Set([...reachedFrom(before, root), ...reachedFrom(after, root)]);
    if (!changes.some(({ path }) => reached.has(path))) continue;
    cases.push(caseOf(root, tx.settings.contractGate));
    for (const path of reached) covered.add(path);
  }
  const others = declared ? changes.filter(({ path }) => !covered.has(path)) : [];
  return [...cases, ...others.map(({ path }) => caseOf(path, false))];
}

async function judgeCase(
  tenant: Tenant,
  { before, after }: Case,
  fresh?: readonly InspectedFile[],
): Promise<Judgement> {
  if (!before || JSON.stringify(before) === JSON.stringify(after)) return NOTHING;
  if (!after) return removalOf(before);
  const judgement = await tenant.workers.cached(tenant.caller.projectId, "judge", [before, after], async () => ({
    before: await pack(tenant, before),
    after: await pack(tenant, after, fresh),
  }));
  // A reference to a missing file promised nothing, so supplying that file breaks nothing.
  const hashes = new Map(after.hashes);
  const onlySupplies = before.hashes.every(([path, hash]) => hashes.get(path) === hash);
  return onlySupplies ? { ...judgement, fingerprints: [], broken: [] } : judgement;
}
