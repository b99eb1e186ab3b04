import { Refusal, tooBusy } from "../base/errors.js";
import { MIB } from "../base/limits.js";

const BYTES_PER_PROJECT = 192 * MIB;
const BYTES_IN_ALL = 512 * MIB;
/** What a small call counts as, which also bounds their number. */
export const LEAST_BYTES = 128 * 1024;

export function overloaded(): Refusal {
  return new Refusal("unavailable", "The server is overloaded. Try again in a few seconds.", { retryAfterSeconds: 5 });
}

/** One request's share of the memory. */
export interface InFlight {
  /** The request has turned out to hold this much. Throws a refusal if there is no room. */
  growTo(bytes: number): void;
  leave(): void;
}

/** Bounds the requests in flight, whose bodies and results are held in memory. */
export class Admission {
  private readonly byProject = new Map<string, number>();
  private total = 0;

  enter(projectId: string, bodyBytes: number): InFlight {
    let held = 0;
    let hasLeft = false;
    const growTo = (bytes: number): void => {
      if (hasLeft || bytes <= held) return;
      this.requireRoom(projectId, bytes - held);
      this.add(projectId, bytes - held);
      held = bytes;
    };
    growTo(Math.max(bodyBytes, LEAST_BYTES));
    return {
      growTo,
      leave: () => {
        hasLeft = true;
        this.add(projectId, -held);
      },
    };
  }

  private requireRoom(projectId: string, bytes: number): void {
    const held = (this.byProject.get(projectId) ?? 0) + bytes;
    if (held > BYTES_PER_PROJECT) {
      throw tooBusy(
        `This project is at its limit of ${BYTES_PER_PROJECT / MIB} MiB of requests at once. Try again shortly.`,
      );
    }
    // A full server sheds the load of those who filled it, and goes on serving a project that asks for little.
    const share = BYTES_IN_ALL / (this.byProject.size + 1);
    if (this.total + bytes > BYTES_IN_ALL && held > share) throw overloaded();
  }

  private add(projectId: string, bytes: number): void {
    const held = (this.byProject.get(projectId) ?? 0) + bytes;
    this.total += bytes;
    if (held === 0) this.byProject.delete(projectId);
    else this.byProject.set(projectId, held);
  }
}
