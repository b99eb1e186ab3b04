import fc from "fast-check";
import { expect, test } from "vitest";
import { Budget } from "../budget.js";
import { Patterns } from "./patterns.js";
import { matchWords, needsText } from "./shortcuts.js";
import { parsePattern } from "./syntax.js";

const { pattern } = fc.letrec((tie) => ({
  atom: fc.oneof(
    { maxDepth: 2, depthIdentifier: "pattern" },
    fc.constantFrom("a", "b", ".", "[^a]", "\\d", "\\w", "\\.", "é", "😀"),
    tie("pattern").map((inner) => `(${inner})`),
  ),
  term: fc.oneof(
    {
      weight: 8,
      arbitrary: fc
        .tuple(tie("atom"), fc.constantFrom("", "", "*", "+", "?", "{2}", "{1,2}"))
        .map((parts) => parts.join("")),
    },
    fc.constantFrom("^", "$", "\\b", "(?=a)", "(?!b)", "(?<=ab)"),
  ),
  pattern: fc
    .array(fc.tuple(fc.constantFrom("", "^"), fc.array(tie("term"), { maxLength: 3 }), fc.constantFrom("", "$")), {
      minLength: 1,
      maxLength: 2,
    })
    .map((choices) => choices.map((parts) => parts.flat().join("")).join("|")),
}));
const texts = fc.array(fc.string({ unit: fc.constantFrom("a", "b", "1", ".", "\n", "é"), maxLength: 4 }), {
  minLength: 20,
  maxLength: 20,
});

test("matching, inclusion and samples agree with RegExp", () => {
  const patterns = new Patterns(new Budget());
  const matches = (source, text) => new RegExp(source, "u").test(text);
  let samples = 0;
  fc.assert(
    fc.property(pattern, pattern, texts, (one, other, candidates) => {
      for (const text of candidates) {
        expect(patterns.matches(one, text)).toBe(matches(one, text));
        if (matches(one, text) && !matches(other, text)) expect(patterns.isInside(one, other)).toBe(false);
        if (matches(one, text) && matches(other, text)) expect(patterns.areApart(one, other)).toBe(false);
      }
      const sample = patterns.sample([one], 1, other);
      if (sample === undefined) return;
      samples++;
      expect([matches(one, sample), matches(other, sample)]).toEqual([true, false]);
    }),
    { seed: 1, numRuns: 450 },
  );
  expect(samples).toBeGreaterThan(15);
});

test("escapes from other languages are read, and what is no pattern is undecided", () => {
  const patterns = new Patterns(new Budget());
  expect(patterns.isInside("^a\\_b$", "^[a-z\\_\\-]+$")).toBe(true);
  expect(patterns.matches("(", "a")).toBeUndefined();
});

test("the shortcuts for plain patterns agree with RegExp", () => {
  const source = fc.string({ unit: fc.constantFrom("a", "b", "|", "(", ")", "^", "$", "\\B", "+"), maxLength: 7 });
  let settled = 0;
  fc.assert(
    fc.property(source, texts, (one, candidates) => {
      if (!parsePattern(one)) return;
      const regex = new RegExp(one);
      // Such a pattern is reported as a new constraint, so it must refuse some text.
      if (needsText(one)) expect(regex.test("") && candidates.every((text) => regex.test(text)), one).toBe(false);
      for (const text of candidates) {
        const matched = matchWords(one, text, { steps: 0 });
        if (matched === undefined) return;
        settled++;
        expect(matched, one).toBe(regex.test(text));
      }
    }),
    { seed: 1, numRuns: 1500 },
  );
  expect(settled).toBeGreaterThan(1000);
});

test("all patterns share one allowance, past which nothing is proved", () => {
  const patterns = new Patterns(new Budget());
  const proofs = Array.from({ length: 80 }, (_, index) =>
    patterns.isInside(`^[a-z]{1,250}${index}$`, `^\\w{1,255}${index}$`),
  );
  expect([proofs[0], proofs.at(-1)]).toEqual([true, false]);
});
