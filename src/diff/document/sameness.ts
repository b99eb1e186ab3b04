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
  same: boolean | undefined;
  /** The links that reach this one through a reference, while it is undecided. */
  users: Link[] | undefined;
}

/**
 * The fast path: whether two places are written alike, with all that their references reach. It reads raw values and
 * allocates only for references. Each pair of targets is read once, so cycles and long chains cost no stack.
 */
export class Sameness {
  readonly #links = new PairMemo<Place, Link>();
  readonly #changedKeys = new PairMemo<Place, ReadonlySet<string>>();
  /** The undecided links that the references just read lead to. */
  #reached: Link[] = [];

  same(left: Place, right: Place): boolean {
    if (typeof left.value !== "object" || left.value === null) return left.value === right.value;
    const start = this.#link(left, right);
    if (start.same === undefined) this.#decide(start);
    return start.same === true;
  }

  /** The keys under which two maps differ, found without the cost of making a place for each member. */
  changedKeys(left: Place, right: Place): ReadonlySet<string> {
    return this.#changedKeys.get(left, right, () => {
      const changed = new Set(Object.keys(right.fields).filter((key) => !Object.hasOwn(left.fields, key)));
      for (const key in left.fields) if (!this.#sameMember(left, right, key)) changed.add(key);
      return changed;
    });
  }

  #sameMember(left: Place, right: Place, key: string): boolean {
    const reached: Link[] = [];
    this.#reached = reached;
    if (!Object.hasOwn(right.fields, key)) return false;
    if (!this.#alike(left.fields[key], right.fields[key], left.base, right.base, 1)) return false;
    return reached.length === 0 || reached.every((link) => this.same(link.left, link.right));
  }

  #link(left: Place, right: Place): Link {
    return this.#links.get(left, right, () => ({ left, right, same: undefined, users: undefined }));
  }

  /** Reads every undecided link that `start` reaches, then passes each difference back to all that lead to it. */
  #decide(start: Link): void {
    start.users = [];
    const open = [start];
    const different: Link[] = [];
    for (const link of open) {
      const { left, right } = link;
      this.#reached = [];
      if (!this.#alike(left.value, right.value, left.base, right.base, 0) || !this.#alikeSubtypes(left, right)) {
        link.same = false;
        different.push(link);
        continue;
      }
      for (const next of this.#reached) {
        if (!next.users) open.push(next);
        next.users ??= [];
        next.users.push(link);
      }
    }
    for (const { users = [] } of different) {
      for (const user of users) {
        if (user.same === undefined) different.push(user);
        user.same = false;
      }
    }
    for (const link of open) {
      link.same ??= true;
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
      const item: unknown = left[index];
      if (typeof item !== "object" && item === right[index]) continue;
      if (!this.#alike(item, right[index], leftBase, rightBase, depth + 1)) return false;
    }
    return true;
  }

  #alikeObjects(left: JsonObject, right: JsonObject, leftOuter: Place, rightOuter: Place, depth: number): boolean {
    const identified = depth > 0 && typeof (left.$id ?? left.id) === "string" && leftOuter.file.startsResource(left);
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
  #alikeSubtypes(left: Place, right: Place): boolean {
    if (!left.fields.discriminator) return true;
    const ours = subtypesOf(left);
    const theirs = subtypesOf(right);
    return ours.size === theirs.size && [...ours].every(([value, our]) => this.#alikeTargets(our, theirs.get(value)));
  }

  #alikeTargets(left: Place | Unresolved, right: Place | Unresolved | undefined): boolean {
    if (!(left instanceof Place)) return !(right instanceof Place) && left.target === right?.target;
    if (!(right instanceof Place)) return false;
    const link = this.#link(left, right);
    if (link.same === undefined) this.#reached.push(link);
    return link.same !== false;
  }
}
