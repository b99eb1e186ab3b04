import fc from "fast-check";
import { expect, it } from "vitest";
import { jsonPieces } from "./json-pieces.js";

const long = fc.constantFrom("x🎉", '"\n').map((unit) => unit.repeat(200_000));
const leaf = fc.oneof(long, fc.jsonValue({ maxDepth: 1 }), fc.constant(undefined));
const value = fc.dictionary(fc.string(), fc.oneof(leaf, fc.array(leaf, { maxLength: 3 })), { maxKeys: 3 });

it("gives what JSON.stringify gives, in short pieces", async () => {
  await fc.assert(
    fc.asyncProperty(value, async (whole) => {
      const pieces = [];
      for await (const piece of jsonPieces(whole)) pieces.push(Buffer.from(piece));
      expect(Math.max(...pieces.map(({ length }) => length))).toBeLessThan(1_200_000);
      return JSON.stringify(JSON.parse(Buffer.concat(pieces))) === JSON.stringify(whole);
    }),
    { seed: 4747, numRuns: 25, endOnFailure: true },
  );
});
