import type { Place } from "../document/place.js";
import type { Dangling } from "../document/references.js";
import { memo } from "../memo.js";
import type { Branch } from "./branches.js";
import { CONSTRAINTS, numberOf, SCHEMA_MAPS } from "./keywords.js";
import type { SchemaReader } from "./schema.js";
import { ANY, FRACTION, NULL, type Types } from "./types.js";
import { listsOf, sharedValues, typesOfValues, type ValueList, type Values } from "./value-lists.js";

const NONE: readonly Place[] = [];

/** One branch of a schema, seen as a single set of keywords that must all hold. */
export class Shape {
  readonly conjuncts: readonly Place[];
  readonly choices: readonly Place[];
  readonly unresolved: readonly Dangling[];
  readonly unions: readonly ValueList[];
  readonly lists: readonly ValueList[];
  /** The values that all of its lists allow; undefined where it has no list. */
  readonly values: Values | undefined;
  /** The keywords that any of the conjuncts has. Most questions about a shape end here. */
  readonly keywords: ReadonlySet<string>;
  /** What `type` allows. */
  readonly declaredTypes: Types;
  /** What `type` allows, and `enum`, `const` and `multipleOf` leave. */
  readonly types: Types;
  /** Whether each of its listed values has a type that it does not allow. */
  readonly isMistyped: boolean;
  /** The reusable schema that this shape, or its variant, refers to. */
  readonly named: Place | undefined;
  /** The shape that this one was cut from, or else itself. */
  readonly whole: Shape;
  #cuts: Map<string, Shape> | undefined;
  #derived: Map<unknown, unknown> | undefined;

  constructor(
    readonly reader: SchemaReader,
    branch: Branch,
    someValues?: Values,
    whole?: Shape,
  ) {
    this.conjuncts = branch.conjuncts;
    this.choices = branch.choices;
    this.unresolved = branch.unresolved;
    this.unions = branch.unions;
    this.lists = whole?.lists ?? listsOf(branch);
    const values = someValues ?? sharedValues(this.lists);
    this.values = values;
    this.whole = whole ?? this;
    this.keywords = whole?.keywords ?? keywordsOf(branch.conjuncts);
    this.named = whole ? whole.named : this.ownConjuncts.find(isNamed);
    const isWholeNumbers = this.each("multipleOf").some(({ value }) => Number.isInteger(numberOf(value)));
    const possible = isWholeNumbers ? branch.types & ~FRACTION : branch.types;
    this.declaredTypes = branch.types;
    const listed = values ? typesOfValues(values) : ANY;
    // An enum whose values all have the wrong type is a slip. Taking it at its word would hide every change to it.
    this.isMistyped = !(possible & listed) && !!values?.size && branch.types !== NULL;
    // So is an empty one: its values are yet to come, and do not change the type when they do.
    this.types = this.isMistyped || this.lists.some((list) => list.values.size === 0) ? possible : possible & listed;
  }

  /** The part of this shape that has these types, and if given these values. */
  only(types: Types, values?: Values): Shape {
    if (!values && (this.declaredTypes & ~types) === 0) return this;
    const { whole } = this;
    const branch = {
      conjuncts: this.conjuncts,
      choices: this.choices,
      unresolved: this.unresolved,
      unions: this.unions,
      types: this.declaredTypes & types,
    };
    const kept = values ?? this.values;
    const key = `${branch.types} ${kept === whole.values ? "" : `:${[...(kept?.keys() ?? [])]}`}`;
    whole.#cuts ??= new Map();
    return memo(whole.#cuts, key, () => new Shape(this.reader, branch, kept, whole));
  }

  /** Something that `derive` works out from the keywords, kept for the next time. */
  derived<Value>(derive: (shape: Shape) => Value): Value {
    const { whole } = this;
    whole.#derived ??= new Map();
    let value = whole.#derived.get(derive) as Value | undefined;
    if (value === undefined) {
      value = derive(whole);
      whole.#derived.set(derive, value);
    }
    return value;
  }

  /** Each well-formed use of a keyword. */
  each(keyword: string): readonly Place[] {
    if (!this.keywords.has(keyword)) return NONE;
    const uses: Place[] = [];
    for (const conjunct of this.conjuncts) {
      const value = conjunct.fields[keyword];
      if (value !== undefined && CONSTRAINTS.get(keyword)?.(value) !== false) uses.push(conjunct.at(keyword));
    }
    return uses;
  }

  /** The first `const`, `enum` or union that lists its values. */
  get list(): Place | undefined {
    return this.lists[0]?.at;
  }

  /** The conjuncts of its innermost variant, without those that it shares with the other variants. */
  get ownConjuncts(): readonly Place[] {
    const variant = this.choices.at(-1);
    return variant ? this.conjuncts.slice(this.conjuncts.indexOf(variant)) : this.conjuncts;
  }
}

/** Whether a schema is a component, a definition, or a file of its own. */
export function isNamed({ parent, file }: Place): boolean {
  return parent ? SCHEMA_MAPS.has(parent.key) : file.name !== undefined;
}

function keywordsOf(conjuncts: readonly Place[]): Set<string> {
  const keywords = new Set<string>();
  for (const { fields } of conjuncts) for (const keyword in fields) keywords.add(keyword);
  return keywords;
}
