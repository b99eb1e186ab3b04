import { resultOf, type TaskTable } from "./serve-tasks.js";
import { type WorkerKind, WorkerProcess } from "./worker-process.js";

/** A worker that has parsed something large holds its heap until it ends. */
const IDLE_MS = 10_000;

export type InputOf<Task extends TaskTable[string]> = Parameters<Task>[0];
export type OutputOf<Task extends TaskTable[string]> =
  ReturnType<Task> extends Promise<infer Output> ? Output : ReturnType<Task>;

/** Starts a worker when none is idle, so its user must bound how many jobs run at once. */
export class WorkerPool<Tasks extends TaskTable> {
  private readonly all = new Set<WorkerProcess>();
  private readonly idle = new Map<WorkerProcess, NodeJS.Timeout>();

  constructor(private readonly kind: WorkerKind) {}

  async run<Name extends keyof Tasks & string>(
    name: Name,
    input: InputOf<Tasks[Name]>,
  ): Promise<OutputOf<Tasks[Name]>> {
    const worker = [...this.idle.keys()].findLast((each) => each.isAlive) ?? this.startWorker();
    this.takeFromIdle(worker);
    const outcome = await worker.run({ name, input });
    this.idle.set(worker, setTimeout(() => worker.stop(), IDLE_MS).unref());
    return resultOf(outcome) as OutputOf<Tasks[Name]>;
  }

  async close(): Promise<void> {
    await Promise.all([...this.all].map((worker) => worker.stop()));
  }

  private startWorker(): WorkerProcess {
    const worker = new WorkerProcess(this.kind);
    this.all.add(worker);
    void worker.ended.then(() => {
      this.takeFromIdle(worker);
      this.all.delete(worker);
    });
    return worker;
  }

  private takeFromIdle(worker: WorkerProcess): void {
    clearTimeout(this.idle.get(worker));
    this.idle.delete(worker);
  }
}
