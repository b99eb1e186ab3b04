import { closeSync, mkdirSync, openSync } from "node:fs";
import { join } from "node:path";
import { tryLock } from "fs-native-extensions";

/**
 * Two processes on one PGlite folder lose commits silently. The operating system holds this lock, so it ends with
 * a killed process and stays with a paused one. Returns the function that gives it back.
 */
export function lockFolder(folder: string): () => void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const file = openSync(join(folder, "lock"), "a+");
  if (tryLock(file)) return () => closeSync(file);
  closeSync(file);
  throw new Error(
    `The data folder ${folder} is locked by another Specyard process. Stop it, or set SPECYARD_DATA_DIR.`,
  );
}
