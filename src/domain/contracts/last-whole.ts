import type { FileEntry, FileIndex } from "../../comparison/file-index.js";
import { reaching } from "../../comparison/file-index.js";
import type { LastWhole } from "../../comparison/worker/judge.js";
import type { Reader } from "../core/tenant.js";
import type { FileVersion } from "../workspace/files.js";
import { indexFrom, oldestRevision } from "../workspace/files.js";

/** Past this many changes to a document, its history counts as unknown. */
const STEPS_BACK = 50;

const isMissing = (file: FileEntry | undefined): boolean => !file?.hash;
const isUsable = (file: FileEntry | undefined): boolean => !isMissing(file) && file?.kind !== "other";

/**
 * For each document to which these changes supply a file that is missing or no API: the latest revision in which it
 * had none of them in that state. That is what its clients were built against.
 */
export async function findLastWhole(
  tx: Reader,
  current: ReadonlyMap<string, FileVersion>,
  changes: readonly FileEntry[],
  documents: string[],
): Promise<Map<string, LastWhole>> {
  const repaired = changes.filter(
    (change) =>
      !isMissing(change) &&
      (isMissing(current.get(change.path)) || (isUsable(change) && !isUsable(current.get(change.path)))),
  );
  const lackingIn = (index: FileIndex, among: readonly FileEntry[]): Set<string> =>
    reaching(
      index,
      among.map(({ path }) => path).filter((path) => !isUsable(index.get(path))),
    );
  const found = new Map<string, LastWhole>();
  const lackingNow = lackingIn(current, repaired);
  let left = documents.filter((path) => lackingNow.has(path) && !isMissing(current.get(path)));
  if (left.length === 0) return found;
  // A file that was never an API is judged as it stands. Only a missing one promised nothing.
  const lackingFiles = lackingIn(
    current,
    repaired.filter(({ path }) => isMissing(current.get(path))),
  );

  const oldest = await oldestRevision(tx);
  for (let [step, index] = [0, current]; left.length > 0 && step < STEPS_BACK; step++) {
    const revision = [...index.values()].reduce((latest, file) => Math.max(latest, file.revision), 0) - 1;
    if (revision < oldest && oldest > 1) break;
    index = await indexFrom(tx, left, revision);
    const lacking = lackingIn(index, repaired);
    const whole = { index };
    for (const path of left) {
      if (isMissing(index.get(path)) && lackingFiles.has(path)) found.set(path, "never");
      else if (!lacking.has(path) && !isMissing(index.get(path))) found.set(path, whole);
    }
    left = left.filter((path) => !found.has(path) && !isMissing(index.get(path)));
  }
  for (const path of left) found.set(path, "unknown");
  return found;
}
