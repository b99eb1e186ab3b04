import { isObject, type JsonObject } from "../json.js";
import { PairMemo } from "../memo.js";
import { MAX_DEPTH, tooDeep } from "../parse/limits.js";
import type { Unresolved } from "./document.js";
import { Place } from "./place.js";
import { discriminatorTargets } from "./referenced-files.js";
import { subtypesOf } from "./subtypes.js";

interface Link {
  left: Place;
  right: Place;
  same?: boolean;
  /** The links that reach this one through a reference, while it is undecided. */
  users?: Link[] | undefined;
}

/**
 * The fast path: whether two places are written alike, with all that their references reach. It reads raw values and
 * allocates only for references. Each pair of targets is read once, so cycles and long chains cost no stack.
 */
export class Sameness {
  readonly #links = new PairMemo<Place, Link>();
  /** What the references of the link being read lead to. */
  #reached: Link[] = [];

  same(left: Place, right: Place): boolean {
    if (typeof left.value !== "object" || left.value === null) return left.value === right.value;
    const start = this.#link(left, right);
    if (start.same === undefined) this.#decide(start);
    return start.same === true;
  }

  #link(left: Place, right: Place): Link {
    return this.#links.get(left, right, () => ({ left, right }));
  }

  #decide(start: Link): void {
    const open = new Set([start]);
    const different = new Set<Link>();
    for (const link of open) {
      const { left, right } = link;
      this.#reached = [];
      const alike = this.#alike(left.value, right.value, left.base, right.base, 0) && this.#alikeHeirs(left, right);
      if (!alike || this.#reached.some((next) => next.same === false)) {
        different.add(link);
        continue;
      }
      for (const next of this.#reached) {
        if (next.same) continue;
        next.users ??= [];
        next.users.push(link);
        open.add(next);
      }
    }
    for (const link of different) for (const user of link.users ?? []) different.add(user);
    for (const link of open) {
      link.same = !different.has(link);
      link.users = undefined;
    }
  }

  #alike(left: unknown, right: unknown, leftBase: Place, rightBase: Place, depth: number): boolean {
    if (typeof left !== "object" || left === null) return Object.is(left, right);
    if (depth > MAX_DEPTH) throw tooDeep(leftBase.file.name).withSide(leftBase.file.document.side);
    if (!Array.isArray(left)) {
      return isObject(right) && this.#alikeObjects(left as JsonObject, right, leftBase, rightBase, depth);
    }
    if (!Array.isArray(right) || left.length !== right.length) return false;
    for (let index = 0; index < left.length; index++) {
      if (!this.#alike(left[index], right[index], leftBase, rightBase, depth + 1)) return false;
    }
    return true;
  }

  #alikeObjects(left: JsonObject, right: JsonObject, leftOuter: Place, rightOuter: Place, depth: number): boolean {
    const identified = depth > 0 && leftOuter.file.startsResource(left);
    const leftBase = (identified && leftOuter.file.resourceOf(left)) || leftOuter;
    const rightBase = (identified && rightOuter.file.resourceOf(right)) || rightOuter;
    let keys = 0;
    for (const key in left) {
      keys++;
      const value = left[key];
      const other = right[key];
      if (typeof value === "object" && value !== null) {
        if (key === "__proto__" && !Object.hasOwn(right, key)) return false;
        if (!this.#alike(value, other, leftBase, rightBase, depth + 1)) return false;
        if (key !== "discriminator") continue;
        for (const reference of discriminatorTargets(value as JsonObject).values()) {
          if (!this.#alikeReference(reference, "$ref", leftBase, rightBase)) return false;
        }
      } else if (value !== other && !Object.is(value, other)) {
        return false;
      } else if (typeof value === "string" && (key === "$ref" || key === "$dynamicRef" || key === "$recursiveRef")) {
        if (!this.#alikeReference(value, key, leftBase, rightBase)) return false;
      }
    }
    for (const _ in right) keys--;
    return keys === 0;
  }

  #alikeReference(reference: string, keyword: string, leftBase: Place, rightBase: Place): boolean {
    const left = leftBase.file.document.resolve(reference, leftBase, keyword);
    return this.#alikeTargets(left, rightBase.file.document.resolve(reference, rightBase, keyword));
  }

  /** A discriminator also selects the schemas that extend its owner, which no reference leads to. */
  #alikeHeirs(left: Place, right: Place): boolean {
    if (!left.fields.discriminator) return true;
    const [ours, theirs] = [subtypesOf(left), subtypesOf(right)];
    return ours.size === theirs.size && [...ours].every(([value, our]) => this.#alikeTargets(our, theirs.get(value)));
  }

  #alikeTargets(left: Place | Unresolved, right: Place | Unresolved | undefined): boolean {
    if (!(left instanceof Place)) return !(right instanceof Place) && left.target === right?.target;
    if (!(right instanceof Place)) return false;
    this.#reached.push(this.#link(left, right));
    return true;
  }
}
