import type { Budget } from "../budget.js";
import type { Place } from "../document/place.js";
import type { Dangling } from "../document/references.js";
import { memo } from "../memo.js";
import type { Patterns } from "../pattern/patterns.js";
import { BranchExpander, skipBareRefs } from "./branches.js";
import { isNamed, Shape } from "./shape.js";
import { ANY, NOT_NULL, type Types } from "./types.js";

/** Gives each combination of one document's schema objects a single Schema, which is what ends recursion. */
export class SchemaReader {
  readonly expander: BranchExpander;
  readonly #schemas = new Map<Place | string, Schema>();

  constructor(
    readonly budget: Budget,
    readonly patterns: Patterns,
  ) {
    this.expander = new BranchExpander(budget);
  }

  /** The schema of the values that satisfy all of these places. */
  read(...places: Place[]): Schema {
    this.budget.spend(places.length);
    const only = places[0];
    const known = only && places.length === 1 && this.#schemas.get(only);
    if (known) return known;
    const parts = places.length > 1 ? [...new Set(places.map(skipBareRefs))] : places.map(skipBareRefs);
    const key = parts.length === 1 && parts[0] ? parts[0] : String(parts.map(({ id }) => id).sort());
    const schema = memo(this.#schemas, key, () => new Schema(this, parts));
    if (only && places.length === 1) this.#schemas.set(only, schema);
    return schema;
  }
}

/** A schema by its meaning: a union of shapes, worked out only when it is asked for. */
export class Schema {
  /** What is already known about single values. */
  validities: Map<unknown, boolean | undefined> | undefined;
  #shapes: readonly Shape[] | undefined | null = null;
  #nonNullShapes: Shape[] | undefined;

  constructor(
    readonly reader: SchemaReader,
    readonly parts: readonly Place[],
  ) {}

  /** Undefined where there are too many to list. */
  get shapes(): readonly Shape[] | undefined {
    if (this.#shapes === null) {
      const shapes = this.reader.expander.all(this.parts)?.map((branch) => new Shape(this.reader, branch));
      this.#shapes = shapes && withoutRuledOut(shapes);
    }
    return this.#shapes;
  }

  /** The reusable schema that this one is, or wraps. */
  get named(): Place | undefined {
    return this.parts.find(isNamed) ?? (this.nonNullShapes.length > 1 ? undefined : this.nonNullShapes[0]?.named);
  }

  /** The shapes without null. Null has too many spellings to compare by shape, so it is tested as a value. */
  get nonNullShapes(): Shape[] {
    this.#nonNullShapes ??= (this.shapes ?? [])
      .filter(({ types }) => types & NOT_NULL)
      .map((shape) => shape.only(NOT_NULL));
    return this.#nonNullShapes;
  }

  /** The types that a value may have. */
  get types(): Types {
    return this.shapes?.reduce((types, shape) => types | shape.types, 0) ?? ANY;
  }

  get unresolved(): Dangling[] {
    return this.shapes?.filter(({ unresolved }) => unresolved.length > 0).flatMap(({ unresolved }) => unresolved) ?? [];
  }

  get isImpossible(): boolean {
    return this.shapes?.length === 0;
  }

  /** Whether a flag such as `readOnly` holds whichever variant a value takes. */
  has(flag: string): boolean {
    const shapes = this.nonNullShapes;
    const isFlagged = (place: Place) => place.fields[flag] === true;
    return (
      this.parts.some(isFlagged) || (shapes.length > 0 && shapes.every(({ conjuncts }) => conjuncts.some(isFlagged)))
    );
  }
}

/** A list that suits one variant's type is no slip. It just rules the other variants out. */
function withoutRuledOut(shapes: Shape[]): Shape[] {
  if (!shapes.some(({ isMistyped }) => isMistyped)) return shapes;
  const suited = new Set(shapes.filter(({ isMistyped, types }) => types && !isMistyped).map(({ list }) => list));
  return shapes.filter(({ isMistyped, list }) => !(isMistyped && suited.has(list)));
}
