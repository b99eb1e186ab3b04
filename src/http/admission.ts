import { Refusal, tooBusy } from "../base/errors.js";
import { MIB } from "../base/limits.js";

const BYTES_PER_PROJECT = 192 * MIB;
const BYTES_IN_ALL = 512 * MIB;
/** What a small call counts as, which also bounds their number. */
const LEAST_BYTES = 128 * 1024;

export function overloaded(): Refusal {
  return new Refusal("unavailable", "The server is overloaded. Try again in a few seconds.", { retryAfterSeconds: 5 });
}

/** Bounds the requests in flight, whose bodies are held in memory while they wait their turn. */
export class Admission {
  private readonly byProject = new Map<string, number>();
  private total = 0;

  /** Returns the function to call when the request is over. */
  enter(projectId: string, bodyBytes: number): () => void {
    const bytes = Math.max(bodyBytes, LEAST_BYTES);
    const held = (this.byProject.get(projectId) ?? 0) + bytes;
    if (held > BYTES_PER_PROJECT) {
      throw tooBusy(
        `This project is at its limit of ${BYTES_PER_PROJECT / MIB} MiB of requests at once. Try again shortly.`,
      );
    }
    // A full server sheds the load of those who filled it, and goes on serving a project that asks for little.
    const share = BYTES_IN_ALL / (this.byProject.size + 1);
    if (this.total + bytes > BYTES_IN_ALL && held > share) throw overloaded();
    this.add(projectId, bytes);
    return () => this.add(projectId, -bytes);
  }

  private add(projectId: string, bytes: number): void {
    const held = (this.byProject.get(projectId) ?? 0) + bytes;
    this.total += bytes;
    if (held === 0) this.byProject.delete(projectId);
    else this.byProject.set(projectId, held);
  }
}
