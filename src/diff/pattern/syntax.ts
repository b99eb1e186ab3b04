import type { Concatenation, Element, NoParent } from "refa";
import { automata } from "../libraries.js";

export type Term = NoParent<Element>;
export type Choices = NoParent<Concatenation>[];

/** Work that is left, counted in steps so that the same documents always end the same way. */
export interface Allowance {
  steps: number;
}

export const MAX_CHARACTER = 0x10ffff;

/** The syntax tree of a pattern, or undefined where it is no regular expression that can be reasoned about. */
export function parsePattern(source: string): Choices | undefined {
  // JSON Schema asks for Unicode mode, which refuses escapes such as \_ that other languages allow.
  const lenient = source.replace(/\\([\s\S])/g, (whole, character: string) =>
    /[a-z0-9\u0080-\uffff]/i.test(character) ? whole : `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );
  for (const flags of ["u", ""]) {
    try {
      const parser = automata().JS.Parser.fromLiteral({ source: lenient, flags });
      return parser.parse({ backreferences: "throw", maxNodes: 5000 }).expression.alternatives;
    } catch (error) {
      // Only bad syntax is worth another try: anything else is a backreference, or a pattern that is too large.
      if (!(error instanceof SyntaxError)) break;
    }
  }
  return undefined;
}
