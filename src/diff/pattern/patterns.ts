import type { DFA } from "refa";
import type { Budget } from "../budget.js";
import { memo, PairMemo } from "../memo.js";
import { complement, intersection, languageOf, wordOf } from "./language.js";
import { matchPattern } from "./match.js";
import { matchWords, needsText } from "./shortcuts.js";
import { type Allowance, type Choices, parsePattern } from "./syntax.js";

// All the patterns of a comparison share these, which come to a second or two each. Past them, nothing is proved.
const MATCHING_STEPS = 20_000_000;
const BUILDING_STEPS = 3_000_000;

/** For parsing. A Unicode class costs as much as 200 characters. */
const STEPS_PER_CHARACTER = 50;

/** What one comparison knows about regular expressions. A document's patterns never reach a RegExp. */
export class Patterns {
  readonly #trees = new Map<string, Choices | undefined>();
  readonly #languages = new Map<string, DFA | undefined>();
  readonly #matches = new PairMemo<string, boolean | undefined>();
  readonly #inside = new PairMemo<string, boolean>();
  readonly #apart = new PairMemo<string, boolean>();
  readonly #matching: Allowance = { steps: MATCHING_STEPS };
  readonly #building: Allowance = { steps: BUILDING_STEPS };

  constructor(private readonly budget: Budget) {}

  /** Undefined where it cannot be told. */
  matches(pattern: string, text: string): boolean | undefined {
    return this.#matches.get(pattern, text, () => {
      this.budget.spend();
      if (this.#matching.steps <= 0) return undefined;
      const byWords = matchWords(pattern, text, this.#matching);
      if (byWords !== undefined) return byWords;
      const tree = this.#tree(pattern);
      return tree && matchPattern(tree, text, this.#matching);
    });
  }

  /** Whether `outer` provably matches all that `inner` does. */
  isInside(inner: string, outer: string): boolean {
    if (inner === outer) return true;
    return this.#inside.get(inner, outer, () => {
      // Nearly every pattern refuses the empty text, which settles it without an automaton.
      if (inner === "" && (needsText(outer) || this.matches(outer, "") === false)) return false;
      return this.#select([inner], outer)?.isEmpty === true;
    });
  }

  /** Whether provably no string matches both. */
  areApart(first: string, second: string): boolean {
    return first !== second && this.#apart.get(first, second, () => this.#select([first, second])?.isEmpty === true);
  }

  /** A string that matches all of `patterns` and not `avoided`, where one is found. */
  sample(patterns: readonly string[], minLength: number, avoided?: string): string | undefined {
    const language = this.#select(patterns, avoided);
    return language && wordOf(language, minLength, this.#building);
  }

  #select(patterns: readonly string[], avoided?: string): DFA | undefined {
    if (this.#building.steps <= 0) return undefined;
    const languages = (patterns.length > 0 ? patterns : [""]).map((pattern) => this.#language(pattern));
    if (avoided !== undefined) {
      const language = this.#language(avoided);
      languages.push(language && complement(language, this.#building));
    }
    return languages.reduce((first, second) => first && second && intersection(first, second, this.#building));
  }

  #tree(pattern: string): Choices | undefined {
    return memo(this.#trees, pattern, () => {
      const unicodeClasses = pattern.split(/\\p\{/i).length - 1;
      this.#matching.steps -= (pattern.length + 10 + unicodeClasses * 200) * STEPS_PER_CHARACTER;
      return this.#matching.steps > 0 ? parsePattern(pattern) : undefined;
    });
  }

  #language(pattern: string): DFA | undefined {
    return memo(this.#languages, pattern, () => {
      const tree = this.#tree(pattern);
      return tree && languageOf(tree, this.#building);
    });
  }
}
