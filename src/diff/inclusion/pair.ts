import type { Place } from "../document/place.js";
import type { Finding } from "../report/finding.js";
import type { RuleCode } from "../rules/index.js";
import type { Schema } from "../schema/schema.js";
import type { Shape } from "../schema/shape.js";
import { ANY, type Types } from "../schema/types.js";
import type { Both } from "../sides.js";

/** Where a member stands in its parent value. `other` is any property that neither side declares. */
export type Step = { property: string } | { item: number } | { other: true; pattern?: string | undefined };

/** Where to look for a value that shows a mismatch. */
export type ExampleHint =
  | { value: unknown }
  | { types: Types }
  | { shape: Shape }
  | { without: string; having?: string }
  | { member: Step }
  | { breaks: Place };

/** A finding that is also a reason why a value of `from` may not be a value of `to`. */
export interface Mismatch extends Finding {
  /** It only concerns a property that `from` never declared. */
  isUndeclared?: boolean;
  hint?: ExampleHint | undefined;
}

export interface Edge {
  pair: Pair;
  step?: Step | undefined;
}

/** What the rules need from the graph that they add to. */
export interface PairContext {
  /** Whether the documents describe an API, where senders keep to the declared properties. */
  readonly isApi: boolean;
  /** The flag that takes a property out of this direction's messages. */
  readonly hiddenBy: "readOnly" | "writeOnly" | undefined;
  /** Whether two places are written alike. */
  same(first: Place, second: Place): boolean;
  /** The keys under which two maps are not. */
  changedKeys(first: Place, second: Place): ReadonlySet<string>;
  /** Undefined where the two are written alike. */
  pairOf(from: Schema, to: Schema, fromBefore: boolean): Pair | undefined;
  pairOfShapes(from: Shape, to: Shape, fromBefore: boolean): Pair;
  fits(pair: Pair, declaredOnly: boolean): boolean;
  /** The question that decides the verdict goes first, so that recursion is cut at the same point in a mirror image. */
  decidingFirst<Question>(narrowing: Question, widening: Question): Question[];
}

const OPPOSITES = {
  "type-narrowed": "type-widened",
  "nullable-removed": "nullable-added",
  "became-required": "became-optional",
  "required-property-added": "property-removed",
  "property-added": "property-removed",
  "property-removed": "property-added",
  "enum-value-removed": "enum-value-added",
  "constraint-tightened": "constraint-relaxed",
  "additional-properties-restricted": "additional-properties-relaxed",
  "variant-removed": "variant-added",
  "variant-added": "variant-removed",
} as const satisfies Partial<Record<RuleCode, RuleCode>>;

/**
 * One question: is every value of `from` a value of `to`? It is asked from before to after, which finds what narrowed,
 * and from after to before, which finds what widened. So each rule is written once, and has its mirror for free.
 */
export class Pair<Subject extends Schema | Shape = Schema | Shape> {
  readonly mismatches: Mismatch[] = [];
  /** Findings that do not keep `from` from fitting `to`. */
  readonly notes: Finding[] = [];
  /** The same question about members and variants. Their findings are this pair's too. */
  readonly edges: Edge[] = [];
  /** Pairs that a rule relied on to fit. Their findings are not reported. */
  readonly assumptions: Pair[] = [];
  state: "new" | "open" | "done" = "new";
  /** Whether it fits: exactly, and for declared properties only. */
  readonly fitting: [boolean?, boolean?] = [];

  constructor(
    readonly context: PairContext,
    readonly from: Subject,
    readonly to: Subject,
    readonly fromBefore: boolean,
  ) {}

  /** The rule for what narrowed, or its opposite when the question is asked backwards. */
  rule(narrowed: keyof typeof OPPOSITES): RuleCode {
    return this.fromBefore ? narrowed : OPPOSITES[narrowed];
  }

  /** Something of `from` and something of `to`, in the order of time. */
  inOrder<Value>(ofFrom: Value, ofTo: Value): Both<Value> {
    return this.fromBefore ? { before: ofFrom, after: ofTo } : { before: ofTo, after: ofFrom };
  }

  /** The place to report: the after document's, if it has one. */
  placeOf(ofFrom: Place | undefined, ofTo: Place): Place {
    return this.fromBefore ? ofTo : (ofFrom ?? ofTo);
  }

  /** Where a finding about the whole of this pair is reported. */
  get place(): Place {
    const { before, after } = this.inOrder<Schema | Shape>(this.from, this.to);
    const [place] = [after, before].flatMap((side) =>
      "parts" in side ? side.parts : (side.choices.at(-1) ?? side.conjuncts),
    );
    // Two sides with no place are alike, and are never paired.
    if (!place) throw new Error("A pair has no place");
    return place;
  }

  /** The schema objects of both sides. */
  get places(): Place[] {
    return [this.from, this.to].flatMap((side: Schema | Shape) => ("parts" in side ? side.parts : side.conjuncts));
  }

  /** A finding that keeps this pair from fitting, and that weighs the same in both directions. */
  undecided(finding: Finding): void {
    this.mismatches.push(finding);
    this.notes.push(finding);
  }

  /** Asks the question of a member too. */
  descend(from: Schema, to: Schema, step?: Step): void {
    const pair = this.context.pairOf(from, to, this.fromBefore);
    if (pair) this.edges.push({ pair, step });
  }

  /** Whether a schema of `from`'s document is inside one of `to`'s. */
  proves(inner: Schema, outer: Schema): boolean {
    return this.relyOn(this.context.pairOf(inner, outer, this.fromBefore));
  }

  /**
   * Whether one of some schemas of `from`'s document is inside one of `to`'s. A single one is its counterpart, and what
   * differs between them without harm, such as a description or an API's new optional property, is reported.
   */
  carriesOver(candidates: readonly Schema[], outer: Schema): boolean {
    const [only, other] = candidates;
    if (!only || other) return candidates.some((inner) => this.proves(inner, outer));
    const pair = this.context.pairOf(only, outer, this.fromBefore);
    if (!this.relyOn(pair, this.context.isApi)) return false;
    this.descend(only, outer);
    return true;
  }

  /** Whether one schema is inside another for the only types that they can meet, whether or not they say so. */
  provesFor(types: Types, inner: Schema, outer: Schema, fromBefore = this.fromBefore): boolean {
    if (this.relyOn(this.context.pairOf(inner, outer, fromBefore))) return true;
    const fits = (shape: Shape) =>
      outer.nonNullShapes.some((other) => this.relyOn(this.context.pairOfShapes(shape.only(types), other, fromBefore)));
    return inner.shapes?.filter((shape) => shape.types & types).every(fits) === true;
  }

  /** Whether a schema of `to`'s document is inside one of `from`'s, as negations need. */
  provesBackwards(inner: Schema, outer: Schema, declaredOnly = false): boolean {
    return this.relyOn(this.context.pairOf(inner, outer, !this.fromBefore), declaredOnly);
  }

  /** Whether a schema of either document accepts every value. */
  isOpen(schema: Schema): boolean {
    if (schema.parts.length === 0) return true;
    return schema.types === ANY && this.proves(schema.reader.read(), schema);
  }

  relyOn(pair: Pair | undefined, declaredOnly = false): boolean {
    if (!pair) return true;
    if (!this.context.fits(pair, declaredOnly)) return false;
    if (!declaredOnly) this.assumptions.push(pair);
    return true;
  }
}
