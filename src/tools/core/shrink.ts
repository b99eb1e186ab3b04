// Cuts a JSON value down to a number of bytes, and says where it cut.
import { isObject } from "./repair.js";

/** An object with more keys than this is a lookup table, and is cut like a list. */
const WIDEST_RECORD = 60;
const LEAST_SHARE = 600;
/** Histories, oldest first. What is cut from one is its beginning. */
const HISTORIES = new Set<unknown>(["previousAttempts", "thread", "newComments", "reviewNotes", "notes"]);
/** It follows from the other fields, so it gets only the room that they leave. */
const DERIVED = "ticketNumbers";
const NEEDS_NO_ESCAPE = /^[ !#-[\]-~]*$/;

export interface Cut {
  place: (string | number)[];
  total: number;
  /** Where the part that is left out begins. */
  next: number;
  /** Set where the end was kept: how many of the oldest are left out. */
  oldestLeftOut?: number;
}

/** The bytes that a value takes as JSON inside a JSON string, which is how MCP carries it. Stops counting past `most`. */
export function costOf(value: unknown, most: number): number {
  if (typeof value === "string") {
    if (value.length > most) return value.length;
    // Every result is measured, and most of its texts cost a byte a character and two escaped quotes.
    return NEEDS_NO_ESCAPE.test(value)
      ? value.length + 4
      : Buffer.byteLength(JSON.stringify(JSON.stringify(value))) - 2;
  }
  if (typeof value !== "object" || value === null) return String(value).length;
  let cost = 2;
  if (isObject(value)) {
    for (const key in value) {
      if (value[key] !== undefined) cost += costOf(key, most) + 2 + costOf(value[key], most - cost);
      if (cost > most) break;
    }
  } else if (Array.isArray(value)) {
    for (let index = 0; index < value.length && cost <= most; index++) cost += 1 + costOf(value[index], most - cost);
  }
  return cost;
}

/** With `from`, a reader is reading on: the text or list starts that far in. */
export function shrink(value: unknown, budget: number, place: Cut["place"], cuts: Cut[], from?: number): unknown {
  const skip = from ?? 0;
  if (skip === 0 && costOf(value, budget) <= budget) return value;
  const cutAt = (next: number, total: number): void => void (next < total && cuts.push({ place, total, next }));
  if (typeof value === "string") {
    const kept = longestPrefix(value.slice(skip, skip + Math.max(budget, 0)), budget);
    cutAt(skip + kept.length, value.length);
    return kept;
  }
  if (typeof value !== "object" || value === null) return value;
  if (isObject(value) && skip === 0 && canShare(value, budget)) return shrinkRecord(value, budget, place, cuts);
  if (Array.isArray(value) && from === undefined && HISTORIES.has(place.at(-1)))
    return keepNewest(value, budget, place, cuts);

  const [total, entries] = entriesOf(value, skip, Math.max(budget, 1));
  const kept: typeof entries = [];
  let left = budget - 2;
  for (const [key, item] of entries) {
    left -= typeof key === "string" ? costOf(key, left) + 2 : 1;
    const cost = costOf(item, left);
    // A first item is shrunk rather than dropped, so that reading on always gets somewhere.
    if (cost > left && kept.length > 0) break;
    kept.push([key, shrink(item, left, [...place, key], cuts)]);
    left -= cost;
  }
  cutAt(skip + kept.length, total);
  return Array.isArray(value) ? kept.map(([, item]) => item) : Object.fromEntries(kept);
}

function keepNewest(history: unknown[], budget: number, place: Cut["place"], cuts: Cut[]): unknown[] {
  const kept: unknown[] = [];
  let left = budget - 2;
  for (let index = history.length - 1; index >= 0; index--) {
    const cost = costOf(history[index], --left);
    if (cost > left && kept.length > 0) break;
    kept.push(shrink(history[index], left, [...place, index], cuts));
    left -= cost;
  }
  const oldestLeftOut = history.length - kept.length;
  if (oldestLeftOut > 0) cuts.push({ place, total: history.length, next: 0, oldestLeftOut });
  return kept.reverse();
}

/** How many members a list or table has, and at most `count` of them, since a document's list may have millions. */
function entriesOf(value: object, skip: number, count: number): [number, [string | number, unknown][]] {
  if (Array.isArray(value)) return [value.length, value.slice(skip, skip + count).map((item, n) => [skip + n, item])];
  const entries = Object.entries(value);
  return [entries.length, entries.slice(skip, skip + count)];
}

/** Every field that is cut needs a note, so many cuts of a small budget would take more room than they save. */
function canShare(record: Record<string, unknown>, budget: number): boolean {
  const values = Object.values(record);
  if (values.length > WIDEST_RECORD) return false;
  const share = budget / values.length;
  return values.filter((value) => costOf(value, share) > share).length * LEAST_SHARE <= budget;
}

/** Small fields stay whole, and the large ones share what is left. */
function shrinkRecord(record: Record<string, unknown>, budget: number, place: Cut["place"], cuts: Cut[]): object {
  const fields = Object.entries(record).filter(([, value]) => value !== undefined);
  const bySize = fields
    .map(([key, value]) => ({ key, value, cost: costOf(value, budget) }))
    .sort((a, b) => Number(a.key === DERIVED) - Number(b.key === DERIVED) || a.cost - b.cost);
  const sharing = bySize.filter(({ key }) => key !== DERIVED).length;
  let left = fields.reduce((room, [key]) => room - costOf(key, budget) - 2, budget - 2);
  const shrunk = new Map<string, unknown>();
  for (const [index, { key, value }] of bySize.entries()) {
    const result = shrink(value, Math.floor(left / Math.max(sharing - index, 1)), [...place, key], cuts);
    shrunk.set(key, result);
    left -= costOf(result, budget);
  }
  return Object.fromEntries(fields.map(([key]) => [key, shrunk.get(key)]));
}

function longestPrefix(text: string, budget: number): string {
  let fits = 0;
  let tooLong = text.length + 1;
  while (tooLong - fits > 1) {
    const middle = (fits + tooLong) >> 1;
    if (costOf(text.slice(0, middle), budget) <= budget) fits = middle;
    else tooLong = middle;
  }
  // Never between the halves of a surrogate pair.
  return text.slice(0, fits).replace(/[\uD800-\uDBFF]$/, "");
}
