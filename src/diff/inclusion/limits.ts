import type { Place } from "../document/place.js";
import { formatsOf, rangeOfFormat } from "../schema/formats.js";
import { itemSchema, prefixLength } from "../schema/items.js";
import {
  ENDS,
  type End,
  ITEMS,
  implies,
  isWithin,
  LENGTH,
  type Limit,
  limitOf,
  MEASURES,
  type Measure,
  PROPERTIES,
  reachOf,
  VALUE,
} from "../schema/limits.js";
import { propertiesOf, remainderSchema } from "../schema/properties.js";
import type { Shape } from "../schema/shape.js";
import { FRACTION, type Types, typeOf } from "../schema/types.js";
import { reportConstraint } from "./constraint.js";
import type { Pair } from "./pair.js";

/** The automaton for a length has a state for each character. */
const MAX_COUNTED_LENGTH = 256;

export function compareLimits(pair: Pair<Shape>, types: Types): void {
  const from = pair.from.only(types);
  for (const measure of MEASURES.filter((candidate) => candidate.types & types)) {
    for (const end of ENDS) {
      const limit = limitOf(pair.to, measure, end);
      if (!limit.at || implies(guaranteed(from, measure, end), limit, end)) continue;
      if (measure === LENGTH && hasPatternWithin(from, limit, end)) continue;
      const own = limitOf(from, measure, end);
      const { before, after } = pair.inOrder(bound(own, measure, end), bound(limit, measure, end));
      const demand = `${measure === VALUE ? "be" : "have"} ${bound(limit, measure, end)}`;
      const lifted = !pair.fromBefore && measure !== VALUE ? `no longer has a limit of ${before}` : undefined;
      const change = own.at ? `has a new limit: ${after}, in place of ${before}` : lifted;
      reportConstraint(pair, {
        at: limit.at,
        counterpart: own.at,
        demand,
        change,
        detail: [own.exclusive, limit.exclusive],
      });
    }
  }
}

/** The limit that a shape's values keep to, whether a bound says so, or its list, format or structure does. */
export function guaranteed(shape: Shape, measure: Measure, end: End): Limit {
  const limit = reachOf(shape, measure, end);
  const tightened = (value: number) => (isWithin(value, limit, end) ? { value, exclusive: false } : limit);
  if (shape.values) {
    const sizes = [...shape.values.values()].filter((value) => typeOf(value) & measure.types).map(measure.of);
    if (sizes.length > 0) return tightened(sizes.reduce((extreme, size) => Math[end](extreme, size)));
  }
  if (measure === VALUE && !(shape.types & FRACTION)) {
    const [range] = [...formatsOf(shape).keys()].flatMap((format) => rangeOfFormat(format) ?? []);
    return range ? tightened(range[end]) : limit;
  }
  if (measure === PROPERTIES) {
    const { required, declared, patterns } = propertiesOf(shape);
    if (end === "min") return tightened(required.size);
    if (patterns.size === 0 && remainderSchema(shape).isImpossible) return tightened(declared.size);
  }
  const length = measure === ITEMS && end === "max" ? prefixLength(shape) : undefined;
  return length !== undefined && itemSchema(shape, length).isImpossible ? tightened(length) : limit;
}

function hasPatternWithin(shape: Shape, { value }: Limit, end: End): boolean {
  const lengths = `^[^]{${end === "min" ? `${value},` : `0,${value}`}}$`;
  const isInside = (own: Place) => shape.reader.patterns.isInside(String(own.value), lengths);
  return Number.isInteger(value) && value >= 0 && value <= MAX_COUNTED_LENGTH && shape.each("pattern").some(isInside);
}

function bound({ value, exclusive }: Limit, { units }: Measure, end: End): string {
  const relation = end === "min" ? (exclusive ? "above" : "at least") : exclusive ? "below" : "at most";
  return units ? `${relation} ${value} ${units[value === 1 ? 0 : 1]}` : `${relation} ${value}`;
}
