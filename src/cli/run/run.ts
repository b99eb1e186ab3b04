import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import { Git } from "../../base/git.js";
import { sha256 } from "../../base/ids.js";
import { requireRole } from "../../client/require-role.js";
import { Remote } from "../../runner/git/remote.js";
import { runBacklog } from "../../runner/runner.js";
import { asProject } from "../find-server.js";
import { EXIT_ERROR, type Outcome } from "../output.js";
import { repositoryFileAt } from "../repository/read-file.js";
import { REPOSITORY_FILE, type RepositoryFile } from "../repository-file.js";
import { digestLines } from "./digest.js";
import { display } from "./display.js";
import { optionsInFlags, runOptions } from "./options.js";
import { repositoryReader } from "./reader.js";

/** Agents, tests and git's hooks all run code that an agent wrote. None may have these, or be led to the user's checkout. */
const WITHHELD = ["SPECYARD_TOKEN", "SPECYARD_ADMIN_TOKEN", "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"];

export interface RunFlags extends Record<string, unknown> {
  json?: boolean;
  remote: string;
  folder?: string;
}

export async function run(agentArgs: string[], { json, remote: name, folder, ...rest }: RunFlags): Promise<Outcome> {
  if (process.platform === "win32") throw new Error("The runner needs a POSIX shell. On Windows, run it in WSL.");
  const flags = optionsInFlags(rest, agentArgs);
  const server = asProject();
  for (const variable of WITHHELD) delete process.env[variable];
  const remote = await Remote.open(await Git.around(), name);
  const [project, { base }] = await Promise.all([requireRole(server, "ci", "run"), remote.tips()]);
  // The default branch's file, never a checkout's: what an agent writes there counts only once it is merged.
  const file = await repositoryFileAt(remote.clone, base, remote.label);
  mentionUnpushedFile(remote, file);
  const options = runOptions(flags, file, project.settings);

  const observer = display(options.workers);
  const digest = await runBacklog({
    options,
    server,
    remote,
    base,
    observer,
    folder: folderFor(remote.clone, project.id, folder),
    reader: repositoryReader(remote.clone),
    interrupted: onInterrupt(observer.note),
  }).finally(observer.close);
  if (digest.failed) process.exitCode = EXIT_ERROR;
  return { data: digest, lines: digestLines(digest) };
}

/** Otherwise a file that was just written would be ignored without a word. */
function mentionUnpushedFile({ clone, label }: Remote, pushed: RepositoryFile | undefined): void {
  const path = join(clone.folder, REPOSITORY_FILE);
  const words = (text = ""): string => text.trim().replace(/\s+/g, " ");
  if (existsSync(path) && words(readFileSync(path, "utf8")) !== words(pushed?.text))
    console.error(`The runner reads ${REPOSITORY_FILE} from ${label}, and yours differs. Push it, if it is the newer.`);
}

/** Outside the clone, where its tools would find the worktrees, and outside .git, which agents refuse to edit. */
function folderFor(clone: Git, projectId: string, given?: string): string {
  const root = given ?? join(process.env.XDG_STATE_HOME || join(homedir(), ".local", "state"), "specyard");
  return resolve(root, `${basename(clone.folder)}-${sha256(clone.folder + projectId).slice(0, 8)}`);
}

/** The second Ctrl+C ends the runner at once. Its agents end with it, and its next start saves their work. */
function onInterrupt(note: (text: string) => void): AbortSignal {
  const interrupted = new AbortController();
  let firstAt = 0;
  // A terminal that has closed takes no more output.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(name, () => {
      // npm and other wrappers pass on the signal that the terminal has sent already.
      if (firstAt > 0) return void (Date.now() - firstAt > 1000 && process.exit(EXIT_ERROR));
      firstAt = Date.now();
      note("Stopping: the work is kept, and the tickets go back. Ctrl+C again ends it at once.");
      interrupted.abort();
    });
  }
  return interrupted.signal;
}
