import type { Budget } from "../budget.js";
import { follow, targetOf } from "../document/document.js";
import { Place } from "../document/place.js";
import { REFERENCE_KEYWORDS } from "../document/referenced-files.js";
import type { Dangling } from "../document/references.js";
import { textOf } from "../json.js";
import { isUnion } from "./keywords.js";
import { ANY, declaredTypes, NULL, type Types } from "./types.js";
import { joinListedVariants, type ValueList } from "./value-lists.js";

/** One way to satisfy a schema, with every `$ref` and `allOf` flattened and every `oneOf` and `anyOf` decided. */
export interface Branch {
  /** The schema objects whose own keywords all apply, outermost first. */
  conjuncts: readonly Place[];
  /** The variant taken from each union. */
  choices: readonly Place[];
  unresolved: readonly Dangling[];
  /** The unions that only list values, from which no variant is taken. */
  unions: readonly ValueList[];
  types: Types;
}

/** Undefined where independent unions multiply beyond the limit. */
type Branches = readonly Branch[] | undefined;

const MAX_PRODUCT = 512;
const MAX_VARIANTS = 20_000;
const EMPTY: Branch = { conjuncts: [], choices: [], unresolved: [], unions: [], types: ANY };

/** Brings schemas to a union of branches, so that different spellings of one meaning look alike. */
export class BranchExpander {
  readonly #known = new Map<Place, Branches>();
  /** The places being expanded, with their depth. */
  readonly #open = new Map<Place, number>();
  /** The least depth that a loop has led back to. A result below it is incomplete, and is not kept. */
  #loopDepth = Number.POSITIVE_INFINITY;

  constructor(private readonly budget: Budget) {}

  all(places: readonly Place[]): Branches {
    return places.reduce<Branches>((branches, place) => this.#multiply(branches, this.#of(place)), [EMPTY]);
  }

  #of(place: Place): Branches {
    if (this.#known.has(place)) return this.#known.get(place);
    if (this.#closesLoop(place)) return [EMPTY];
    const depth = this.#open.size;
    this.#open.set(place, depth);
    let branches: Branches;
    try {
      branches = this.#expand(place);
    } finally {
      this.#open.delete(place);
    }
    if (this.#loopDepth >= depth) {
      this.#known.set(place, branches);
      this.#loopDepth = Number.POSITIVE_INFINITY;
    }
    return branches;
  }

  #closesLoop(place: Place): boolean {
    const depth = this.#open.get(place);
    if (depth !== undefined) this.#loopDepth = Math.min(this.#loopDepth, depth);
    return depth !== undefined;
  }

  #expand(place: Place): Branches {
    this.budget.spend();
    if (place.value === false) return [];
    const { fields } = place;
    const own = { ...EMPTY, conjuncts: [place], types: declaredTypes(fields.type) ?? ANY };
    let branches: Branches = [own];
    for (const keyword of REFERENCE_KEYWORDS) {
      if (typeof fields[keyword] === "string") branches = this.#multiply(branches, this.#reference(place, keyword));
    }
    if (branches?.length === 0 && typeof fields.$ref === "string" && ignoresSiblings(place)) {
      branches = this.#multiply([{ ...own, types: ANY }], this.#reference(place, "$ref"));
    }
    if (Array.isArray(fields.allOf)) branches = this.#multiply(branches, this.all(place.at("allOf").members()));
    if (isUnion(fields.anyOf)) branches = this.#multiply(branches, this.#union(place, "anyOf"));
    if (isUnion(fields.oneOf)) branches = this.#multiply(branches, this.#union(place, "oneOf"));
    // `nullable` adds null to the whole schema, as authors mean it beside an allOf. Only its own enum can object.
    return branches && isNullable(place) ? [...branches, { ...own, types: NULL }] : branches;
  }

  #reference(holder: Place, keyword: string): Branches {
    const target = targetOf(holder, keyword);
    if (!(target instanceof Place)) return [{ ...EMPTY, unresolved: [{ ...target, holder }] }];
    const end = target.fields.$ref === undefined ? undefined : follow(holder).unresolved;
    const isLoop = end?.cause === "only leads to itself";
    return isLoop ? [{ ...EMPTY, unresolved: [{ ...end, holder }] }] : this.#of(skipBareRefs(target));
  }

  #union(owner: Place, keyword: string): Branches {
    const variants = owner
      .at(keyword)
      .members()
      .filter((variant) => skipBareRefs(variant) !== owner);
    // A variant that extends its own union, as Cat extends a Pet that is one of Cat or Dog, has made the choice.
    if (variants.some((variant) => this.#closesLoop(skipBareRefs(variant)))) return [EMPTY];
    const branches: Branch[] = [];
    for (const variant of variants) {
      const inner = this.#of(variant);
      if (!inner || branches.length + inner.length > MAX_VARIANTS) return undefined;
      this.budget.spend(inner.length);
      for (const branch of inner) branches.push({ ...branch, choices: [variant, ...branch.choices] });
    }
    return joinListedVariants(owner.at(keyword), branches);
  }

  #multiply(left: Branches, right: Branches): Branches {
    if (!left || !right) return undefined;
    if (left.length === 1 && left[0] === EMPTY) return right;
    const limit = Math.max(MAX_PRODUCT, left.length + right.length);
    const product: Branch[] = [];
    for (const first of left) {
      for (const second of right) {
        this.budget.spend(1 + ((first.conjuncts.length + second.conjuncts.length) >> 4));
        const types = first.types & second.types;
        if (types === 0 || contradict(first, second)) continue;
        if (product.length === limit) return undefined;
        const conjuncts = joined(first.conjuncts, second.conjuncts);
        const choices = joined(first.choices, second.choices);
        product.push({
          conjuncts,
          choices,
          unresolved: joined(first.unresolved, second.unresolved),
          unions: joined(first.unions, second.unions),
          types,
        });
      }
    }
    return product;
  }
}

export function isNullable({ fields }: Place): boolean {
  return fields.nullable === true || fields["x-nullable"] === true;
}

/** Before OpenAPI 3.1 a `type` beside a `$ref` has no effect, so a wrong one goes unnoticed. */
function ignoresSiblings({ file }: Place): boolean {
  const { openapi, swagger } = file.document.root.fields;
  return /^v?(2|3(\.0|$))/.test(textOf(openapi ?? swagger));
}

/** The place that a chain of bare `$ref`s leads to. */
export function skipBareRefs(place: Place): Place {
  if (typeof place.fields.$ref !== "string") return place;
  const { chain, end } = follow(place);
  return chain.find((hop) => Object.keys(hop.fields).length > 1) ?? end;
}

/** A union that is reached twice needs only one variant. */
function contradict(first: Branch, second: Branch): boolean {
  return first.choices.some((one) => second.choices.some((other) => one !== other && one.parent === other.parent));
}

function joined<Item>(first: readonly Item[], second: readonly Item[]): readonly Item[] {
  if (first.length === 0 || second.length === 0) return first.length === 0 ? second : first;
  return [...new Set([...first, ...second])];
}
