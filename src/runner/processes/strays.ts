// A program can leave its process group, as daemons and some agents' shells do. It still inherits its variables, so
// on Linux it is found by one that only its attempt has.
import { readdirSync, readFileSync } from "node:fs";

export const MARK = "SPECYARD_RUN_MARK";

/** Empty where the process has just ended, or is another user's. */
function about(pid: string, name: "stat" | "environ"): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "latin1");
  } catch {
    return "";
  }
}

/** In clock ticks since the machine started. The name before the fields may hold spaces and brackets. */
function startOf(pid: string): number {
  return Number(about(pid, "stat").split(")").at(-1)?.split(" ")[20] ?? 0);
}

export function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch (error) {
    // It has ended already. macOS says EPERM of a group whose members are all zombies.
    if (!/ESRCH|EPERM/.test(String(error))) throw error;
  }
}

export const RUNNER_STARTED = startOf("self");

/** Kills what carries the mark. A process that is older than `since` is not looked at. */
export function killStrays(mark: string, since = RUNNER_STARTED): void {
  if (process.platform !== "linux") return;
  const seen = new Set<string>();
  // Again until none is found, since one may start another meanwhile.
  for (let rounds = 0, found = true; found && rounds < 20; rounds++) {
    found = false;
    for (const pid of readdirSync("/proc")) {
      if (!/^\d+$/.test(pid) || seen.has(pid)) continue;
      seen.add(pid);
      if (startOf(pid) < since || !about(pid, "environ").includes(`${MARK}=${mark}\0`)) continue;
      signal(Number(pid), "SIGKILL");
      found = true;
    }
  }
}
