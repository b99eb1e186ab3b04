import type { Budget } from "../budget.js";
import type { Place } from "../document/place.js";
import type { Sameness } from "../document/sameness.js";
import { PairMemo } from "../memo.js";
import type { Direction } from "../result.js";
import type { Schema } from "../schema/schema.js";
import { Shape } from "../schema/shape.js";
import { Pair, type PairContext } from "./pair.js";
import { compareSchemas } from "./schemas.js";
import { compareShapes } from "./shapes.js";

/** How many trial comparisons may wait on each other. Deeper ones count as not fitting, which errs on the safe side. */
const MAX_NESTING = 150;

/** Holds each pair once, so a shared or recursive schema is compared once. Pairs are worked out when first visited. */
export class PairGraph implements PairContext {
  readonly #schemas = new PairMemo<Schema, Pair<Schema> | undefined>();
  readonly #shapes = new PairMemo<Shape, Pair>();
  readonly hiddenBy: PairContext["hiddenBy"];
  #nesting = 0;

  constructor(
    private readonly sameness: Sameness,
    private readonly budget: Budget,
    readonly isApi: boolean,
    private readonly direction: Direction,
  ) {
    if (isApi) this.hiddenBy = direction === "request" ? "readOnly" : "writeOnly";
  }

  decidingFirst<Question>(narrowing: Question, widening: Question): Question[] {
    return this.direction === "request" ? [narrowing, widening] : [widening, narrowing];
  }

  same(first: Place, second: Place): boolean {
    return isBackwards(first, second) ? this.sameness.same(second, first) : this.sameness.same(first, second);
  }

  changedKeys(first: Place, second: Place): ReadonlySet<string> {
    const { sameness } = this;
    return isBackwards(first, second) ? sameness.changedKeys(second, first) : sameness.changedKeys(first, second);
  }

  pairOf(from: Schema, to: Schema, fromBefore: boolean): Pair<Schema> | undefined {
    return this.#schemas.get(from, to, () => {
      const isAlike = (part: Place, index: number) => to.parts[index] && this.same(part, to.parts[index]);
      const isSame = from.parts.length === to.parts.length && from.parts.every(isAlike);
      return isSame ? undefined : new Pair(this, from, to, fromBefore);
    });
  }

  pairOfShapes(from: Shape, to: Shape, fromBefore: boolean): Pair {
    return this.#shapes.get(from, to, () => new Pair(this, from, to, fromBefore));
  }

  /** Works out a pair's own findings and edges. */
  visit(pair: Pair): void {
    if (pair.state !== "new") return;
    this.budget.spend(20);
    pair.state = "open";
    this.#nesting++;
    if (isOfShapes(pair)) compareShapes(pair);
    else compareSchemas(pair as Pair<Schema>);
    this.#nesting--;
    pair.state = "done";
  }

  /**
   * Whether no mismatch can be reached. A pair that is still being worked out is assumed to fit, as recursion needs; the
   * answer is then not kept, and whoever relied on it is checked again when the findings are collected.
   */
  fits(start: Pair, declaredOnly: boolean): boolean {
    const mode = declaredOnly ? 1 : 0;
    const reachedFrom = new Map<Pair, Pair | undefined>([[start, undefined]]);
    let assumed = false;
    for (const pair of reachedFrom.keys()) {
      this.budget.spend();
      if (pair.fitting[mode] === true) continue;
      if (pair.state === "open") {
        assumed = true;
        continue;
      }
      if (pair.state === "new" && this.#nesting >= MAX_NESTING) return false;
      this.visit(pair);
      if (pair.fitting[mode] === false || pair.mismatches.some(({ isUndeclared }) => !(declaredOnly && isUndeclared))) {
        for (let user: Pair | undefined = pair; user; user = reachedFrom.get(user)) user.fitting[mode] = false;
        return false;
      }
      for (const next of [...pair.edges.map((edge) => edge.pair), ...pair.assumptions]) {
        if (!reachedFrom.has(next)) reachedFrom.set(next, pair);
      }
    }
    if (!assumed) for (const pair of reachedFrom.keys()) pair.fitting[mode] = true;
    return true;
  }
}

/** Sameness is always asked in the order of time, so that both questions share one answer. */
function isBackwards(first: Place, second: Place): boolean {
  return first.file.document.side === "after" && second.file.document.side === "before";
}

export function isOfShapes(pair: Pair): pair is Pair<Shape> {
  return pair.from instanceof Shape;
}
