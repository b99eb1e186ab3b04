import type { DFA } from "refa";
import { automata } from "../libraries.js";
import { type Choices, MAX_CHARACTER, type Term } from "./syntax.js";

const MAX_STATES = 3000;

/** The automaton of all strings that a pattern matches; undefined where it looks around or has too many states. */
export function languageOf(pattern: Choices): DFA | undefined {
  const { NFA, DFA } = automata();
  const whole = unanchor(unanchor(pattern, "behind"), "ahead");
  if (!isPlain(whole)) return undefined;
  return withinLimit(() => {
    const nfa = NFA.fromRegex(whole, { maxCharacter: MAX_CHARACTER }, {}, new NFA.LimitedNodeFactory(MAX_STATES));
    return DFA.fromFA(nfa, new DFA.LimitedNodeFactory(MAX_STATES));
  });
}

export function intersection(first: DFA, second: DFA): DFA | undefined {
  const { DFA } = automata();
  return withinLimit(() => DFA.fromIntersection(first, second, new DFA.LimitedNodeFactory(MAX_STATES * 4)));
}

export function complement(language: DFA): DFA {
  const others = language.copy();
  others.complement();
  return others;
}

/** A short, readable string of the language with at least this many characters. */
export function wordOf(language: DFA, minLength: number): string | undefined {
  const { Words } = automata();
  let words = new Map([[language.initial, ""]]);
  for (let length = 0; length <= minLength + 300 && words.size > 0; length++) {
    const longer: typeof words = new Map();
    for (const [state, word] of words) {
      if (length >= minLength && language.finals.has(state)) return word;
      const moves = [...state.out.invert(MAX_CHARACTER)].map(([next, set]) => {
        const preferred = [0x61, 0x41, 0x31].find((code) => set.has(code));
        return { next, code: preferred ?? Words.pickMostReadableCharacter(set) ?? 0 };
      });
      for (const { next, code } of moves.sort((one, other) => Number(other.code > 47) - Number(one.code > 47))) {
        if (!longer.has(next)) longer.set(next, word + String.fromCodePoint(code));
      }
    }
    words = longer;
  }
  return undefined;
}

function withinLimit(build: () => DFA): DFA | undefined {
  try {
    return build();
  } catch (error) {
    if (error instanceof automata().TooManyNodesError) return undefined;
    throw error;
  }
}

/** Drops the `^` or `$` at one end of each choice, and lets any text stand at an end that has none. */
function unanchor(choices: Choices, end: "behind" | "ahead"): Choices {
  const characters = automata().CharSet.all(MAX_CHARACTER);
  const alternatives: Choices = [{ type: "Concatenation", elements: [{ type: "CharacterClass", characters }] }];
  const anyText: Term = { type: "Quantifier", alternatives, lazy: false, min: 0, max: Number.POSITIVE_INFINITY };
  return choices.map(({ type, elements }) => {
    const [outer, ...inner] = end === "behind" ? elements : elements.toReversed();
    const terms = outer ? [anyText, outer, ...inner] : [anyText];
    if (outer?.type === "Alternation")
      terms.splice(0, 2, { ...outer, alternatives: unanchor(outer.alternatives, end) });
    else if (outer && isAnchor(outer, end)) terms.splice(0, 2);
    return { type, elements: end === "behind" ? terms : terms.reverse() };
  });
}

/** The parser writes `^` and `$` as "no character behind" and "no character ahead". */
function isAnchor(term: Term, end: "behind" | "ahead"): boolean {
  if (term.type !== "Assertion" || term.kind !== end || !term.negate) return false;
  const [only, ...others] = term.alternatives.flatMap(({ elements }) => elements);
  return term.alternatives.length === 1 && !others.length && only?.type === "CharacterClass" && only.characters.isAll;
}

function isPlain(choices: Choices): boolean {
  return choices.every(({ elements }) =>
    elements.every((term) => {
      if (term.type === "CharacterClass") return term.characters.maximum === MAX_CHARACTER;
      return (term.type === "Alternation" || term.type === "Quantifier") && isPlain(term.alternatives);
    }),
  );
}
