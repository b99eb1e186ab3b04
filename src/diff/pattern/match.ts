import type { Allowance, Choices, Term } from "./syntax.js";

const MAX_STEPS = 200_000;

/**
 * Whether the text matches, or undefined when that takes too many steps. It advances all positions at once instead of
 * backtracking, so a pattern such as `(a+)+$` cannot stall it as it would a RegExp.
 */
export function matchPattern(pattern: Choices, text: string, allowance: Allowance): boolean | undefined {
  const characters = Array.from(text, (character) => character.codePointAt(0) ?? 0);
  let steps = 0;

  function choose(choices: Choices, starts: number[], backwards: boolean): number[] {
    const ends = choices.flatMap(({ elements }) =>
      (backwards ? elements.toReversed() : elements).reduce((at, term) => advance(term, at, backwards), starts),
    );
    return choices.length > 1 ? [...new Set(ends)] : ends;
  }

  function advance(term: Term, starts: number[], backwards: boolean): number[] {
    steps += starts.length + 1;
    if (starts.length === 0 || steps > MAX_STEPS) return [];
    switch (term.type) {
      case "CharacterClass":
        return starts
          .filter((at) => term.characters.has(characters[backwards ? at - 1 : at] ?? -1))
          .map((at) => (backwards ? at - 1 : at + 1));
      case "Alternation":
        return choose(term.alternatives, starts, backwards);
      case "Assertion":
        return starts.filter(
          (at) => choose(term.alternatives, [at], term.kind === "behind").length > 0 !== term.negate,
        );
      case "Quantifier":
        return repeat(term, starts, backwards);
      case "Unknown":
        steps = Number.POSITIVE_INFINITY;
        return [];
    }
  }

  function repeat(term: Extract<Term, { type: "Quantifier" }>, starts: number[], backwards: boolean): number[] {
    const reached = new Set<number>();
    let frontier = starts;
    for (let count = 0; frontier.length > 0 && count <= term.max && ++steps <= MAX_STEPS; count++) {
      if (count >= term.min) {
        frontier = frontier.filter((at) => !reached.has(at));
        for (const at of frontier) reached.add(at);
      }
      frontier = choose(term.alternatives, frontier, backwards);
    }
    return [...reached];
  }

  const matched = choose(pattern, [...characters.keys(), characters.length], false).length > 0;
  allowance.steps -= Math.min(steps, MAX_STEPS) + characters.length;
  return steps > MAX_STEPS ? undefined : matched;
}
