export interface FairQueueOptions {
  /** Jobs that run at once, in all and for one project. */
  slots: number;
  slotsPerProject: number;
  waitingPerProject: number;
  whenFull: () => Error;
}

interface Lane {
  running: number;
  waiting: (() => void)[];
}

/** Shares a scarce resource between projects: they take turns, and none can fill every slot or wait without bound. */
export class FairQueue {
  /** In turn order: a lane moves to the end when it starts a job. */
  private readonly lanes = new Map<string, Lane>();
  private running = 0;

  constructor(private readonly options: FairQueueOptions) {}

  get waiting(): number {
    return [...this.lanes.values()].reduce((sum, lane) => sum + lane.waiting.length, 0);
  }

  async run<T>(projectId: string, job: () => Promise<T>): Promise<T> {
    const lane = this.lanes.get(projectId) ?? { running: 0, waiting: [] };
    if (lane.waiting.length >= this.options.waitingPerProject) throw this.options.whenFull();
    this.lanes.set(projectId, lane);
    await new Promise<void>((start) => {
      lane.waiting.push(start);
      this.startNext();
    });
    try {
      return await job();
    } finally {
      this.running--;
      lane.running--;
      if (lane.running === 0 && lane.waiting.length === 0) this.lanes.delete(projectId);
      this.startNext();
    }
  }

  /** The project with the fewest jobs running goes first, so that one with long jobs cannot keep its slots. */
  private startNext(): void {
    if (this.running >= this.options.slots) return;
    let next: [projectId: string, lane: Lane] | undefined;
    for (const [projectId, lane] of this.lanes) {
      if (lane.waiting.length === 0 || lane.running >= (next?.[1].running ?? this.options.slotsPerProject)) continue;
      next = [projectId, lane];
      if (lane.running === 0) break;
    }
    if (!next) return;
    const [projectId, lane] = next;
    this.running++;
    lane.running++;
    this.lanes.delete(projectId);
    this.lanes.set(projectId, lane);
    lane.waiting.shift()?.();
  }
}
