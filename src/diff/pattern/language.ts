import type { DFA, NodeFactory } from "refa";
import { automata } from "../libraries.js";
import { type Allowance, type Choices, MAX_CHARACTER, type Term } from "./syntax.js";

const MAX_STATES = 3000;
const MAX_STEPS = 500_000;
const STEPS_PER_STATE = 20;

/** The automaton of all strings that a pattern matches; undefined where it looks around or has too many states. */
export function languageOf(pattern: Choices, allowance: Allowance): DFA | undefined {
  const { NFA, DFA } = automata();
  const whole = unanchor(unanchor(pattern, "behind"), "ahead");
  if (!isPlain(whole)) return undefined;
  const nfa = withinLimit(NFA.nodeFactory, MAX_STATES, STEPS_PER_STATE, allowance, (states) =>
    NFA.fromRegex(whole, { maxCharacter: MAX_CHARACTER }, {}, states),
  );
  if (!nfa) return undefined;
  // A state of the result stands for many of these, and has a move for each range of characters.
  const nodes = [...nfa.nodes()];
  const sets = nodes.flatMap(({ out }) => [...out.values()]);
  const distinct = new Map(
    sets.map(({ ranges }) => [`${ranges.length} ${ranges[0]?.min} ${ranges.at(-1)?.max}`, ranges.length]),
  );
  const ranges = [...distinct.values()].reduce((sum, count) => sum + count, 0);
  const cost = STEPS_PER_STATE + ranges + (distinct.size * sets.length) / 15;
  allowance.steps -= sets.length + ranges;
  return withinLimit(DFA.nodeFactory, MAX_STATES, cost, allowance, (states) => DFA.fromFA(nfa, states));
}

export function intersection(first: DFA, second: DFA, allowance: Allowance): DFA | undefined {
  const { DFA } = automata();
  const ours = sizeOf(first);
  const theirs = sizeOf(second);
  allowance.steps -= ours.moves + theirs.moves;
  const cost = STEPS_PER_STATE + ours.widest + theirs.widest;
  return withinLimit(DFA.nodeFactory, MAX_STATES * 4, cost, allowance, (states) =>
    DFA.fromIntersection(first, second, states),
  );
}

/** How many moves an automaton has, and how many its busiest state. */
function sizeOf(language: DFA): { moves: number; widest: number } {
  const counts = [...language.nodes()].map(({ out }) => out.entryCount);
  return { moves: counts.reduce((sum, count) => sum + count, 0), widest: Math.max(...counts) };
}

export function complement(language: DFA, allowance: Allowance): DFA {
  allowance.steps -= sizeOf(language).moves;
  const others = language.copy();
  others.complement();
  return others;
}

/** A short, readable string of the language with at least this many characters. */
export function wordOf(language: DFA, minLength: number, allowance: Allowance): string | undefined {
  const { Words } = automata();
  let words = new Map([[language.initial, ""]]);
  for (let length = 0; length <= minLength + 300 && words.size > 0 && allowance.steps > 0; length++) {
    const longer: typeof words = new Map();
    for (const [state, word] of words) {
      if (length >= minLength && language.finals.has(state)) return word;
      allowance.steps -= state.out.entryCount;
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

/** Builds an automaton, and pays for each state. No single one can use up the allowance. */
function withinLimit<State, Automaton>(
  factory: NodeFactory<State>,
  maxStates: number,
  cost: number,
  allowance: Allowance,
  build: (states: NodeFactory<State>) => Automaton,
): Automaton | undefined {
  let left = Math.min(maxStates, MAX_STEPS / cost);
  const createNode = () => {
    if (--left < 0 || allowance.steps <= 0) throw new (automata().TooManyNodesError)();
    allowance.steps -= cost;
    return factory.createNode();
  };
  try {
    return build({ createNode });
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
