import { DocumentError } from "./document-error.js";

const BASE_STEPS = 3_000_000;
const STEPS_PER_PLACE = 100;

/**
 * Bounds work without a clock, so that the same documents always end the same way. The allowance grows with the part
 * of the documents that has been read: only work that is far from linear uses it up.
 */
export class Budget {
  #left = BASE_STEPS;
  #places = 0;

  /** Allows for one more place, and gives it a number that no place on either side has. */
  admitPlace(): number {
    this.#left += STEPS_PER_PLACE;
    return this.#places++;
  }

  /** Starts a separate piece of work. */
  restart(steps: number): void {
    this.#left = steps;
  }

  spend(steps = 1): void {
    this.#left -= steps;
    if (this.#left >= 0) return;
    const reason = "The schemas combine in too many ways to compare. Simplify their nested allOf, oneOf and anyOf.";
    throw new DocumentError("limit_exceeded", reason);
  }
}
