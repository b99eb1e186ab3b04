// Each attempt has a folder, with its worktree and a note of what it is doing. The runner holds the system's lock on
// it, so a folder that can be locked is one whose runner has died.
import { randomBytes } from "node:crypto";
import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { tryLock } from "fs-native-extensions";
import type { Remote } from "./git/remote.js";
import { Worktree } from "./git/worktree.js";
import { Log } from "./processes/log.js";
import { type Finished, type Program, runProgram } from "./processes/run-program.js";
import { killStrays, RUNNER_STARTED } from "./processes/strays.js";
import type { TicketName } from "./types.js";

/** What another runner needs in order to clear up. */
export interface Note {
  runnerStarted: number;
  log: string;
  held?: { ticket: TicketName; sessionId: string };
  /** Work that may not be on the remote yet. Without `commit`, it is whatever the worktree holds. */
  unsaved?: { branch: string; base: string; follows: string; commit?: string };
  /** The branch that took the work. */
  savedOn?: string;
  /** A file in the worktree that must be put back before a commit. Without `original` there was none. */
  borrowed?: { file: string; original?: string };
}

export class Workplace {
  readonly worktree: Worktree;
  readonly log: Log;
  private readonly unfinished: Promise<void>[] = [];

  constructor(
    remote: Remote,
    readonly folder: string,
    private readonly lock: number,
    public note: Note,
  ) {
    this.worktree = new Worktree(remote, join(folder, basename(remote.clone.folder)));
    this.log = new Log(note.log);
  }

  /** Written whole or not at all. */
  remember(facts: Partial<Note>): void {
    this.note = { ...this.note, ...facts };
    writeFileSync(join(this.folder, ".note.new"), JSON.stringify(this.note));
    renameSync(join(this.folder, ".note.new"), join(this.folder, ".note"));
  }

  /** The commit to push, from now on, if the attempt ends early. */
  rememberWork(commit: string): void {
    this.remember({ unsaved: this.note.unsaved && { ...this.note.unsaved, commit } });
  }

  run(what: string, program: Program, limits: { minutes: number; signal: AbortSignal }): Promise<Finished> {
    this.log.line(what);
    return runProgram(program, { ...limits, folder: this.worktree.folder, mark: basename(this.folder), log: this.log });
  }

  borrow(path: string, edit: (text: string) => string): void {
    const file = join(this.worktree.folder, path);
    mkdirSync(dirname(file), { recursive: true });
    // A link could lead to the user's own settings.
    if (!realpathSync(existsSync(file) ? file : dirname(file)).startsWith(realpathSync(this.worktree.folder)))
      throw new Error(`${path} is a link that leads out of the repository, and the runner must write to it.`);
    const original = existsSync(file) ? readFileSync(file, "utf8") : undefined;
    this.remember({ borrowed: { file, original } });
    writeFileSync(file, edit(original ?? "{}"));
  }

  giveBack(): void {
    if (!this.note.borrowed) return;
    const { file, original } = this.note.borrowed;
    if (original === undefined) rmSync(file, { force: true });
    else if (existsSync(file)) writeFileSync(file, original);
    this.remember({ borrowed: undefined });
  }

  endPrograms(): void {
    killStrays(basename(this.folder), this.note.runnerStarted);
  }

  /** For work that goes on in the worktree after the attempt has ended. */
  finishBeforeLeaving(work: Promise<void>): void {
    this.unfinished.push(work);
  }

  /** Removes the folder, unless it has work that is nowhere else. That is left for a later try. */
  async leave({ keepLog = true } = {}): Promise<void> {
    try {
      await Promise.all(this.unfinished);
      if (this.note.unsaved) return;
      await this.worktree.remove();
      if (!keepLog) await rm(this.log.path);
      await rm(this.folder, { recursive: true, force: true });
    } finally {
      this.log.close();
      closeSync(this.lock);
    }
  }
}

export class Workplaces {
  readonly logs: string;
  private readonly work: string;

  constructor(
    private readonly remote: Remote,
    folder: string,
  ) {
    [this.logs, this.work] = [join(folder, "logs"), join(folder, "work")];
    for (const each of [this.logs, this.work]) mkdirSync(each, { recursive: true, mode: 0o700 });
  }

  open(purpose: string, held?: Note["held"]): Workplace {
    const name = `${purpose}-${randomBytes(4).toString("hex")}`;
    // It is hidden until it is locked.
    const hidden = join(this.work, `.${name}`);
    const folder = join(this.work, name);
    mkdirSync(hidden);
    const lock = openSync(join(hidden, ".lock"), "w");
    if (!tryLock(lock)) throw new Error(`${hidden} cannot be locked. Choose a local folder with --folder.`);
    const time = new Date().toISOString().slice(0, 19).replaceAll(":", "");
    const note = { runnerStarted: RUNNER_STARTED, log: join(this.logs, `${time}-${name}.log`), held };
    writeFileSync(join(hidden, ".note"), JSON.stringify(note));
    renameSync(hidden, folder);
    return new Workplace(this.remote, folder, lock, note);
  }

  /** Those that no living runner holds. Each is locked for the caller, who must leave it. */
  *abandoned(): Generator<Workplace> {
    for (const name of readdirSync(this.work).filter((each) => !each.startsWith("."))) {
      const folder = join(this.work, name);
      const lock = openIfThere(join(folder, ".lock"));
      if (lock === undefined) continue;
      const note = join(folder, ".note");
      if (tryLock(lock) && existsSync(note))
        yield new Workplace(this.remote, folder, lock, JSON.parse(readFileSync(note, "utf8")));
      else closeSync(lock);
    }
  }
}

/** Its runner may be removing it in this moment. */
function openIfThere(file: string): number | undefined {
  try {
    return openSync(file, "r+");
  } catch (error) {
    if (/ENOENT|ENOTDIR/.test(String(error))) return undefined;
    throw error;
  }
}
