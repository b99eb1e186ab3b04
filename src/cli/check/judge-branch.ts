import { sha256 } from "../../base/ids.js";
import { judge, type Verdict } from "../../comparison/worker/judge.js";
import { type InspectedFile, TASKS } from "../../comparison/worker/tasks.js";
import { dateOf } from "../../diff/policy/dates.js";
import type { Policy } from "../../diff/result.js";
import { NEEDS_APPROVAL } from "../../domain/contracts/gate-rule.js";

interface Branch {
  /** Files by their paths in the repository. */
  before: Map<string, Uint8Array>;
  after: Map<string, Uint8Array>;
  documents: string[];
  prefix: string;
  policy: Policy | undefined;
}

/** By the server's own gate and under the workspace's paths, so that a change has the fingerprint that was approved. */
export function judgeBranch({ before, after, documents, prefix, policy }: Branch): Verdict[] {
  const hashIn = (side: Branch["before"], path: string): string | undefined => {
    const bytes = side.get(path);
    return bytes && sha256(bytes);
  };
  const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
    (path) => hashIn(before, path) !== hashIn(after, path),
  );
  const inspect = (side: Branch["before"]): InspectedFile[] =>
    TASKS.inspect([...side].map(([path, content]) => ({ path: prefix + path, content })));
  const indexOf = (files: InspectedFile[]) => new Map(files.map((file) => [file.path, file]));
  const old = inspect(before);
  const current = inspect(after);
  return judge({
    before: indexOf(old),
    after: indexOf(current),
    contents: new Map([...old, ...current].map(({ hash, gzip }) => [hash, gzip])),
    changed: changed.map((path) => prefix + path),
    documents: documents.map((path) => ({ path: prefix + path, required: true })),
    rule: NEEDS_APPROVAL,
    options: { policy, today: dateOf(new Date()) },
  });
}
