import type { State } from "js-yaml";
import { memo } from "../memo.js";
import type { Keys } from "./positions.js";

/** White space, comments and document markers: a node is opened before them. */
const BLANKS = /(?:\s+|#.*|^---(?=\s)){0,1000}/my;
const COLON = /[ \t]*:/y;

/** Listens to the parser, and notes where the members of each collection stand. */
export class YamlOffsets {
  /** For each node read so far whose collection is still open: its start, its end and its value. */
  readonly #nodes: unknown[] = [];
  /** For each open node: its start, and how long `#nodes` was then. */
  readonly #open: number[] = [];
  /** The same triples for the keys, values and items of each finished collection. */
  readonly #children = new Map<unknown, unknown[]>();
  readonly #indexes = new Map<unknown, Map<string, number>>();

  constructor(private readonly text: string) {}

  readonly listener = (event: "open" | "close", { position, result }: State): void => {
    if (event === "open") {
      this.#open.push(position, this.#nodes.length);
      return;
    }
    const [first = 0, start] = [this.#open.pop(), this.#open.pop()];
    // An alias closes with its anchor's value, which stays where it was written.
    const isNew = typeof result === "object" && result !== null && !this.#children.has(result);
    if (isNew) this.#children.set(result, this.#nodes.splice(first));
    else if (this.#nodes.length > first) this.#nodes.length = first;
    this.#nodes.push(start, position, result);
  };

  find(document: unknown, keys: Keys): number {
    let value = document;
    let offset = 0;
    for (const key of keys) {
      if (!this.#children.has(value)) break;
      offset = this.#membersOf(value).get(key) ?? offset;
      value = Object(value)[key];
    }
    return this.#after(BLANKS, offset) ?? offset;
  }

  #membersOf(collection: unknown): Map<string, number> {
    return memo(this.#indexes, collection, () => {
      const members = new Map<string, number>();
      const merged: unknown[] = [];
      const nodes = this.#children.get(collection) ?? [];
      for (let at = 0, item = 0; at < nodes.length; at += 3) {
        const start = Number(nodes[at]);
        const end = Number(nodes[at + 1]);
        const value = nodes[at + 2];
        if (Array.isArray(collection)) {
          // An empty item has no node.
          while (collection[item] === null && value !== null) item++;
          if (Object.is(collection[item], value)) members.set(`${item++}`, start);
        } else if (typeof value !== "object" && this.#after(COLON, end) !== undefined) {
          if (value === "<<") merged.push(nodes[at + 5]);
          else members.set(`${value}`, start);
        }
      }
      for (const source of merged.flat()) {
        for (const [key, start] of this.#membersOf(source)) if (!members.has(key)) members.set(key, start);
      }
      return members;
    });
  }

  #after(pattern: RegExp, start: number): number | undefined {
    pattern.lastIndex = start;
    return pattern.test(this.text) ? pattern.lastIndex : undefined;
  }
}
