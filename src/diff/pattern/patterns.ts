import type { DFA } from "refa";
import type { Budget } from "../budget.js";
import { memo, PairMemo } from "../memo.js";
import { complement, intersection, languageOf, wordOf } from "./language.js";
import { matchPattern } from "./match.js";
import { type Choices, parsePattern } from "./syntax.js";

/** What one comparison knows about regular expressions. A document's patterns never reach a RegExp. */
export class Patterns {
  readonly #trees = new Map<string, Choices | undefined>();
  readonly #languages = new Map<string, DFA | undefined>();
  readonly #matches = new PairMemo<string, boolean | undefined>();
  readonly #inside = new PairMemo<string, boolean>();
  readonly #apart = new PairMemo<string, boolean>();

  constructor(private readonly budget: Budget) {}

  /** Undefined where it cannot be told. */
  matches(pattern: string, text: string): boolean | undefined {
    return this.#matches.get(pattern, text, () => {
      const tree = this.#tree(pattern);
      const matched = tree && matchPattern(tree, text);
      this.budget.spend(tree && matched === undefined ? 10_000 : 1);
      return matched;
    });
  }

  /** Whether `outer` provably matches all that `inner` does. */
  isInside(inner: string, outer: string): boolean {
    return inner === outer || this.#inside.get(inner, outer, () => this.#select([inner], outer)?.isEmpty === true);
  }

  /** Whether provably no string matches both. */
  areApart(first: string, second: string): boolean {
    return this.#apart.get(first, second, () => this.#select([first, second])?.isEmpty === true);
  }

  /** A string that matches all of `patterns` and not `avoided`, where one is found. */
  sample(patterns: readonly string[], minLength: number, avoided?: string): string | undefined {
    const language = this.#select(patterns, avoided);
    return language && wordOf(language, minLength);
  }

  #select(patterns: readonly string[], avoided?: string): DFA | undefined {
    const languages = (patterns.length > 0 ? patterns : [""]).map((pattern) => this.#language(pattern));
    if (avoided !== undefined) {
      const language = this.#language(avoided);
      languages.push(language && complement(language));
    }
    return languages.reduce((first, second) => first && second && intersection(first, second));
  }

  #tree(pattern: string): Choices | undefined {
    return memo(this.#trees, pattern, () => parsePattern(pattern));
  }

  #language(pattern: string): DFA | undefined {
    return memo(this.#languages, pattern, () => {
      const tree = this.#tree(pattern);
      const language = tree && languageOf(tree);
      this.budget.spend(language?.countNodes() ?? 3000);
      return language;
    });
  }
}
