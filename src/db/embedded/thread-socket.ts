import { createRequire } from "node:module";
import { Duplex } from "node:stream";
import { Worker } from "node:worker_threads";
import { STATEMENT_SECONDS } from "../driver.js";
import { DiskFull, TooSlow } from "../faults.js";
import type { FromThread, ToThread } from "./thread.js";

/** The built file, whether this one runs from src/ or dist/. */
const THREAD = createRequire(import.meta.url).resolve("#database-thread");
const HURRIED_MS = 2000;

type Done = (error?: Error | null) => void;

/** Starts the embedded database in a thread, and is to `pg` what a socket to Postgres would be. */
export class ThreadSocket extends Duplex {
  /** PGlite ignores `statement_timeout`, so the limit is kept here, by ending the thread. */
  hasTimeLimit = true;
  private readonly thread: Worker;
  private readonly exited: Promise<unknown>;
  private awaited?: { done: Done; deadline?: NodeJS.Timeout };
  private hurried = false;

  constructor(folder: string) {
    super();
    this.thread = new Worker(THREAD, { workerData: folder, execArgv: [] });
    this.exited = new Promise((resolve) => this.thread.once("exit", resolve));
    this.thread.on("message", (message: FromThread) => this.receive(message));
    this.thread.on("error", (error) => this.destroy(error));
    this.thread.on("exit", () => this.destroy());
  }

  /** What `pg` calls on a socket. The thread is starting already, and "connect" follows when it is ready. */
  connect(): void {}
  setNoDelay(): void {}

  hurry(): void {
    this.hurried = true;
    this.setDeadline();
  }

  /** Resolves when the folder is no longer in use. Without this, the next start must replay the log. */
  async shutDown(): Promise<void> {
    this.post("close");
    await this.exited;
  }

  override _writev(chunks: { chunk: Buffer }[], done: Done): void {
    // Not from Node's shared pool, so that it can be handed over and need not be copied.
    const bytes = Buffer.allocUnsafeSlow(chunks.reduce((size, { chunk }) => size + chunk.length, 0));
    chunks.reduce((offset, { chunk }) => offset + chunk.copy(bytes, offset), 0);
    this.awaited = { done };
    this.setDeadline();
    this.post(bytes, [bytes.buffer]);
  }

  override _read(): void {}

  override _destroy(error: Error | null, done: Done): void {
    clearTimeout(this.awaited?.deadline);
    void this.thread.terminate().then(() => done(error));
  }

  private post(message: ToThread, transfer?: ArrayBuffer[]): void {
    this.thread.postMessage(message, transfer);
  }

  private setDeadline(): void {
    if (!this.awaited) return;
    clearTimeout(this.awaited.deadline);
    if (this.hurried) {
      this.awaited.deadline = setTimeout(() => this.destroy(new Error("The server is closing")), HURRIED_MS);
    } else if (this.hasTimeLimit) {
      this.awaited.deadline = setTimeout(() => this.destroy(new TooSlow()), STATEMENT_SECONDS * 1000);
    }
  }

  private receive(message: FromThread): void {
    if (this.destroyed) return;
    if (message === "ready") this.emit("connect");
    else if ("fatal" in message) {
      const cause = new Error(message.fatal);
      this.destroy(/No space left|quota exceeded/i.test(message.fatal) ? new DiskFull(cause) : cause);
    } else {
      const { awaited } = this;
      this.awaited = undefined;
      clearTimeout(awaited?.deadline);
      for (const bytes of message.answer) this.push(bytes);
      awaited?.done();
    }
  }
}
