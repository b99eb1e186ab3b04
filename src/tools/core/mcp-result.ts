// A reply as MCP text blocks. Clients cut results at 25,000 tokens without a word, so we cut first and say so.
import { Refusal } from "../../base/errors.js";
import { followPointer, keysOf, placeName, pointerTo } from "../../base/json-pointer.js";
import { LIMITS } from "../../base/limits.js";
import { isObject } from "./repair.js";
import type { Reply } from "./run-action.js";
import { type Cut, costOf, shrink } from "./shrink.js";

export type McpResult = { content: { type: "text"; text: string }[]; isError?: true };

/** Leaves room for the JSON-RPC envelope and for what the SDK adds. */
const BUDGET = LIMITS.resultBytes - 500;
const NOTE_BYTES = 2000;
const MESSAGE_BYTES = 8000;

const TYPE_BY_PREFIX: Record<string, string> = {
  spec: "specification",
  epic: "epic",
  tkt: "ticket",
  bp: "blueprint",
  ws: "work_session",
};

function blocks(parts: unknown[]): McpResult {
  const texts = parts.map((part) => (typeof part === "string" ? part : JSON.stringify(part)));
  return { content: texts.map((text) => ({ type: "text", text })) };
}

const fits = (parts: unknown[]): boolean => costOf(parts, BUDGET) <= BUDGET;

/** The notes about the cuts take room themselves, so the value's share goes down until the whole fits. */
function firstThatFits(attempt: (budget: number) => unknown[]): unknown[] {
  for (let budget = BUDGET - 600; budget > 1000; budget = Math.floor(budget * 0.85)) {
    const parts = attempt(budget);
    if (fits(parts)) return parts;
  }
  throw new Refusal("limit_exceeded", "The result cannot be cut to fit. Ask for a smaller part, or use the REST API.");
}

export function toMcpResult(reply: Reply): McpResult {
  const notes = reply.notes.map((note) => shrink(note, NOTE_BYTES, [], []));
  if (reply.readOn !== undefined) return blocks(firstThatFits((budget) => readOn(reply, budget)));
  const whole = [...describe(reply, reply.value, []), ...notes];
  if (fits(whole)) return blocks(whole);
  return blocks(
    firstThatFits((budget) => {
      const cuts: Cut[] = [];
      return [...describe(reply, shrink(reply.value, budget, [], cuts), cuts), ...notes];
    }),
  );
}

export function toMcpError({ code, message, details }: Refusal): McpResult {
  const text = shrink(message, MESSAGE_BYTES, [], []);
  const parts = firstThatFits((budget) => {
    const cuts: Cut[] = [];
    const shown = shrink(details, budget - MESSAGE_BYTES, [], cuts);
    const truncated = cuts.map(({ place, total }) => ({ field: placeName(place), total }));
    return [text, { code, ...(isObject(shown) && shown), ...(cuts.length > 0 && { truncated }) }];
  });
  return { ...blocks(parts), isError: true };
}

/** The value with `nextOffset` and `truncated`. A bare list or text has no place for them, so they follow it. */
function describe(reply: Reply, value: unknown, cuts: Cut[]): unknown[] {
  const { page } = reply;
  const pageCut = page && cuts.find(({ place }) => place.join() === page.field);
  const nextOffset = pageCut ? page.offset + pageCut.next : page?.nextOffset;
  const truncated = cuts
    .filter((cut) => cut !== pageCut)
    .map((cut) => ({
      field: placeName(cut.place),
      total: cut.total,
      oldestLeftOut: cut.oldestLeftOut,
      readOn: howToReadOn(reply, cut),
    }));
  const marks = { ...(nextOffset !== undefined && { nextOffset }), ...(truncated.length > 0 && { truncated }) };
  if (Object.keys(marks).length === 0) return [value];
  if (isObject(value)) return [{ ...value, ...marks }];
  const message =
    nextOffset === undefined ? "The result was cut." : `More exist. Call again with offset: ${nextOffset}.`;
  return [value, { message, ...marks }];
}

function howToReadOn({ value, rest }: Reply, { place, next }: Cut): string {
  const cursor = (depth: number): string => JSON.stringify(`${pointerTo(place.slice(depth))}@${next}`);
  if (rest === undefined) return `Repeat this call with readOn: ${cursor(0)}`;
  for (let depth = place.length - 1; depth >= 0; depth--) {
    const owner = followPointer(value, pointerTo(place.slice(0, depth))).value;
    const id = isObject(owner) && "createdAt" in owner ? String(owner.id) : "";
    const type = TYPE_BY_PREFIX[id.split("_")[0] ?? ""];
    if (type) return `Call get({type: "${type}", id: "${id}", readOn: ${cursor(depth)}})`;
  }
  return rest;
}

/** One text or list of a result, from where an earlier answer stopped. */
function readOn(reply: Reply, budget: number): unknown[] {
  const [, pointer, offset] = /^(|\/.*)@(\d{1,9})$/s.exec(reply.readOn ?? "") ?? [];
  const found = pointer === undefined ? undefined : followPointer(reply.value, pointer);
  if (pointer === undefined || !found || found.missing !== undefined) {
    throw new Refusal(
      "invalid_arguments",
      "readOn names nothing in this result. Copy it from truncated, or leave it out.",
    );
  }
  const cuts: Cut[] = [];
  const place = keysOf(pointer);
  const value = shrink(found.value, budget, place, cuts, Number(offset));
  const part = pointer === "" ? value : { field: placeName(place), offset: Number(offset), value };
  return describe({ ...reply, page: undefined }, part, cuts);
}
