import fc from "fast-check";
import { expect, it } from "vitest";
import { followPointer } from "../../base/json-pointer.js";
import { toMcpResult } from "./mcp-result.js";

const text = fc
  .tuple(fc.constantFrom("x", '"', "🎉", "\n", "語"), fc.constantFrom(1, 300, 30_000))
  .map(([unit, count]) => unit.repeat(count));
const many = fc.constantFrom(3, 9000).map((count) => Array.from({ length: count }, (_, n) => `item-${n}`));
const table = many.map((keys) => Object.fromEntries(keys.map((key) => [key, 1])));
const leaf = fc.oneof(text, many, table);
const value = fc.record({ "a/b": leaf, list: fc.array(fc.record({ inner: leaf }), { maxLength: 3 }), small: fc.nat() });

/** Follows every `readOn`, and puts the parts back together. */
function readWhole(whole, readOn?) {
  const result = toMcpResult({ value: whole, notes: [], readOn });
  expect(Buffer.byteLength(JSON.stringify(result))).toBeLessThanOrEqual(48_000);
  const { truncated = [], ...shown } = JSON.parse(result.content[0].text);
  const [base, skipped] = readOn?.split("@") ?? ["", 0];
  const holder = { part: readOn ? shown.value : shown };
  for (const cut of truncated) {
    const cursor = /"(.*)"$/.exec(cut.readOn)[1];
    const inside = cursor.split("@")[0].slice(base.length);
    const pointer = `/part${Array.isArray(holder.part) ? inside.replace(/\d+/, (index) => index - skipped) : inside}`;
    const start = followPointer(holder, pointer).value;
    const rest = readWhole(whole, cursor);
    const parent = followPointer(holder, pointer.slice(0, pointer.lastIndexOf("/"))).value;
    parent[pointer.split("/").at(-1).replace("~1", "/")] = start.concat ? start.concat(rest) : { ...start, ...rest };
  }
  return holder.part;
}

it("never exceeds the cap, and loses nothing for a reader who reads on", () => {
  fc.assert(
    fc.property(value, (whole) => JSON.stringify(readWhole(whole)) === JSON.stringify(whole)),
    { seed: 4747, numRuns: 25, endOnFailure: true },
  );
});

it("cuts records of records, as an API's paths are, like lists", () => {
  const nested = (depth) =>
    depth === 0
      ? "x".repeat(40)
      : Object.fromEntries(Array.from({ length: 25 }, (_, n) => [`k${n}`, nested(depth - 1)]));
  const whole = { content: nested(3) };
  expect(readWhole(whole)).toEqual(whole);
});

it("keeps the newest of a history, and reads on from its beginning", () => {
  const notes = Array.from({ length: 9000 }, (_, n) => `Note ${n}`);
  const read = (readOn?) => JSON.parse(toMcpResult({ value: { notes }, notes: [], readOn }).content[0].text);
  const cut = read();
  expect(cut.notes).toEqual(notes.slice(cut.truncated[0].oldestLeftOut));
  expect(cut.truncated).toMatchObject([{ field: "notes", total: 9000, readOn: expect.stringContaining("/notes@0") }]);
  expect(read("/notes@0").value.slice(0, 2)).toEqual(["Note 0", "Note 1"]);
});

it("gives every id of a full import, before their numbers", () => {
  const byKey = (make) => Object.fromEntries(Array.from({ length: 1000 }, (_, n) => [`key${n}`, make(n)]));
  const value = {
    ticketIds: byKey((n) => `tkt_${String(n).padStart(16, "0")}`),
    ticketNumbers: byKey((n) => n + 5000),
  };
  const shown = JSON.parse(toMcpResult({ value, notes: [] }).content[0].text);
  expect([shown.ticketIds, shown.truncated.map(({ field }) => field)]).toEqual([value.ticketIds, ["ticketNumbers"]]);
});
