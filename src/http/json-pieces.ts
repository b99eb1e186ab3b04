// JSON.stringify in pieces, for results so large that one call of it would hold up the event loop.
import { Bulky } from "../base/bulky.js";

const PIECE_LENGTH = 256 * 1024;

/** Roughly how long a value's JSON is. Stops counting past `most`. */
export function weightOf(value: unknown, most = Number.POSITIVE_INFINITY): number {
  if (typeof value === "string") return value.length;
  if (typeof value !== "object" || value === null) return 8;
  let weight = 2;
  for (const inner of Array.isArray(value) ? value : Object.values(value)) {
    weight += 16 + weightOf(inner, most - weight);
    if (weight > most) break;
  }
  return weight;
}

/** A `Bulky` is unpacked in its place. */
export async function* jsonPieces(value: unknown): AsyncGenerator<string | Buffer> {
  let gathered = "";
  for (const token of tokensOf(value, true)) {
    if (typeof token === "string") gathered += token;
    if (typeof token === "string" && gathered.length < PIECE_LENGTH) continue;
    yield gathered;
    gathered = "";
    if (token instanceof Bulky) yield* unpack(token);
    // A socket that takes everything at once would never let another request in.
    await new Promise(setImmediate);
  }
  yield gathered;
}

function* tokensOf(value: unknown, isTop = false): Generator<string | Bulky> {
  if (value instanceof Bulky) yield value;
  else if (!isTop && weightOf(value, PIECE_LENGTH) <= PIECE_LENGTH) yield JSON.stringify(value) ?? "null";
  else if (typeof value === "string") {
    yield '"';
    // A surrogate pair that is split becomes two escapes, which parse as the pair.
    for (let at = 0; at < value.length; at += PIECE_LENGTH) yield escaped(value.slice(at, at + PIECE_LENGTH));
    yield '"';
  } else if (Array.isArray(value)) {
    yield "[";
    for (const [index, item] of value.entries()) {
      if (index > 0) yield ",";
      yield* tokensOf(item);
    }
    yield "]";
  } else {
    const fields = Object.entries(Object(value)).filter(([, inner]) => inner !== undefined);
    yield "{";
    for (const [index, [name, inner]] of fields.entries()) {
      yield `${index > 0 ? "," : ""}${JSON.stringify(name)}:`;
      yield* tokensOf(inner);
    }
    yield "}";
  }
}

async function* unpack(bulky: Bulky): AsyncGenerator<string | Buffer> {
  if (bulky.kind === "json") return yield* bulky.bytes();
  yield '"';
  for await (const text of bulky.bytes().setEncoding("utf8")) yield escaped(text);
  yield '"';
}

function escaped(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}
