import { isObject, type JsonObject } from "../json.js";
import { MAX_DEPTH, tooDeep } from "../parse/limits.js";
import { escapeKey } from "./reference.js";
import type { SourceFile } from "./source-file.js";

const NO_FIELDS: JsonObject = Object.freeze({});

/** A value and where it stands. Places are made on demand, once each, so they can be compared by identity. */
export class Place {
  readonly id: number;
  /** The value's fields; none where it is no object, so that sloppy documents need no checks. */
  readonly fields: JsonObject;
  /** The nearest place at or above this one that has an `$id`, else the file's root: references start from it. */
  readonly base: Place;
  readonly #depth: number;
  #pointer: string | undefined;
  #children: Map<string, Place> | undefined;

  constructor(
    readonly value: unknown,
    readonly file: SourceFile,
    readonly parent?: Place,
    readonly key = "",
  ) {
    this.id = file.document.budget.admitPlace();
    this.fields = isObject(value) ? value : NO_FIELDS;
    this.#depth = parent ? parent.#depth + 1 : 0;
    if (this.#depth > MAX_DEPTH) throw tooDeep(file.name).withSide(file.document.side);
    this.base = parent && !file.startsResource(value) ? parent.base : this;
  }

  get exists(): boolean {
    return this.value !== undefined;
  }

  get pointer(): string {
    this.#pointer ??= this.parent ? `${this.parent.pointer}/${escapeKey(this.key)}` : "";
    return this.#pointer;
  }

  /** The places on the way from the file's root to this one, without that root. */
  get steps(): Place[] {
    const steps: Place[] = [];
    for (let step: Place = this; step.parent; step = step.parent) steps.push(step);
    return steps.reverse();
  }

  /** The keys on that way. */
  get keys(): string[] {
    return this.steps.map(({ key }) => key);
  }

  /** The member with this key, whose value is undefined where there is none. */
  at(key: string): Place {
    this.#children ??= new Map();
    let child = this.#children.get(key);
    if (!child) {
      const { value } = this;
      const has = typeof value === "object" && value !== null && Object.hasOwn(value, key);
      child = new Place(has ? (value as JsonObject)[key] : undefined, this.file, this, key);
      this.#children.set(key, child);
    }
    return child;
  }

  descend(keys: readonly string[]): Place {
    return keys.reduce((place: Place, key) => place.at(key), this);
  }

  /** The members of an object, or the items of a list. */
  members(): Place[] {
    if (typeof this.value !== "object" || this.value === null) return [];
    return Object.keys(this.value).map((key) => this.at(key));
  }
}
