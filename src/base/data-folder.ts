// What an embedded server leaves in its data folder, so that commands on the same machine need no setup.
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

type Note = "admin-token" | "address";

export function readNote(dataDir: string, name: Note): string | undefined {
  const path = join(dataDir, name);
  return existsSync(path) ? readFileSync(path, "utf8").trim() : undefined;
}

/** Renamed into place, so that a kill cannot leave half a token. */
export function writeNote(dataDir: string, name: Note, text: string): void {
  const path = join(dataDir, name);
  writeFileSync(`${path}.new`, `${text}\n`, { mode: 0o600 });
  renameSync(`${path}.new`, path);
}
