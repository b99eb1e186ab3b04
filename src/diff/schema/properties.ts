import type { Place } from "../document/place.js";
import { isObject, stringsOf, textOf } from "../json.js";
import { memo } from "../memo.js";
import type { Schema } from "./schema.js";
import type { Shape } from "./shape.js";
import { unevaluatedProperties } from "./unevaluated.js";

/** A rule for the properties that a schema object has no name or pattern for. */
export interface Remainder {
  at: Place;
  names: ReadonlySet<string>;
  patterns: readonly string[];
}

/** What a shape says about an object's properties, across all of its `allOf` parts. */
export interface Properties {
  declared: ReadonlySet<string>;
  /** The `properties` keywords that declare them. */
  declaring: readonly Place[];
  required: ReadonlySet<string>;
  patterns: Map<string, Place[]>;
  remainders: Remainder[];
  /** Lists of names, and schemas, that apply when the property of their key is present. */
  dependentNames: Place[];
  dependentSchemas: Place[];
  /** What `declarationsOf` and `propertySchema` have worked out so far. */
  declarations: Map<string, readonly Place[]>;
  schemas: Map<string, Schema | undefined>;
}

export function propertiesOf(shape: Shape): Properties {
  return shape.derived(readProperties);
}

export function declarationsOf(shape: Shape, name: string): readonly Place[] {
  const { declarations, declaring } = propertiesOf(shape);
  let places = declarations.get(name);
  if (!places) {
    places = declaring.filter(({ fields }) => Object.hasOwn(fields, name)).map((map) => map.at(name));
    declarations.set(name, places);
  }
  return places;
}

/** All that applies to one property; undefined where a pattern cannot be tested against its name. */
export function propertySchema(shape: Shape, name: string): Schema | undefined {
  const { schemas } = propertiesOf(shape);
  if (!schemas.has(name)) schemas.set(name, readProperty(shape, name));
  return schemas.get(name);
}

function readProperty(shape: Shape, name: string): Schema | undefined {
  const { patterns, remainders } = propertiesOf(shape);
  const parts = [...declarationsOf(shape, name)];
  const matched: string[] = [];
  for (const [pattern, places] of patterns) {
    const matches = shape.reader.patterns.matches(pattern, name);
    if (matches === undefined) return undefined;
    if (!matches) continue;
    matched.push(pattern);
    parts.push(...places);
  }
  for (const { at, names, patterns } of remainders) {
    if (!names.has(name) && !patterns.some((pattern) => matched.includes(pattern))) parts.push(at);
  }
  return shape.reader.read(...parts);
}

/** The one shape that a property's values can have; undefined where they have none, or several. */
export function onlyShapeOf(shape: Shape, name: string): Shape | undefined {
  const shapes = propertySchema(shape, name)?.shapes?.filter(({ types }) => types);
  return shapes?.length === 1 ? shapes[0] : undefined;
}

/** All that applies to a property that no name and no pattern matches. */
export function remainderSchema(shape: Shape): Schema {
  return shape.reader.read(...propertiesOf(shape).remainders.map(({ at }) => at));
}

function readProperties(shape: Shape): Properties {
  const declaring = shape.each("properties");
  const declared = new Set<string>();
  const required = new Set<string>();
  for (const { fields } of declaring) for (const name in fields) declared.add(name);
  for (const { value } of shape.each("required"))
    if (Array.isArray(value)) for (const name of value) required.add(textOf(name));
  shape.reader.budget.spend(declared.size);
  const dependents = membersOf(shape, ["dependentRequired", "dependentSchemas", "dependencies"]);
  const remainders = shape.each("additionalProperties").map(additional);
  if (shape.keywords.has("unevaluatedProperties")) remainders.push(...unevaluated(shape));
  return {
    declared,
    declaring,
    required,
    patterns: byKey(membersOf(shape, ["patternProperties"])),
    remainders,
    dependentNames: dependents.filter(({ value }) => stringsOf(value).length > 0),
    dependentSchemas: dependents.filter(({ value }) => !Array.isArray(value)),
    declarations: new Map(),
    schemas: new Map(),
  };
}

function membersOf(shape: Shape, keywords: string[]): Place[] {
  let members: Place[] = [];
  for (const keyword of keywords) for (const map of shape.each(keyword)) members = members.concat(map.members());
  return members;
}

function additional(at: Place): Remainder {
  const keys = (keyword: string) => {
    const map = at.parent?.fields[keyword];
    return isObject(map) ? Object.keys(map) : [];
  };
  return { at, names: new Set(keys("properties")), patterns: keys("patternProperties") };
}

function unevaluated(shape: Shape): Remainder[] {
  return shape
    .derived(unevaluatedProperties)
    .filter(({ isFixed }) => isFixed)
    .map(({ at, claims }) => {
      const keys = (kind: string) => claims.filter((claim) => claim.kind === kind).map(({ place }) => place.key);
      return { at, names: new Set(keys("name")), patterns: keys("pattern") };
    });
}

function byKey(places: Place[]): Map<string, Place[]> {
  const groups = new Map<string, Place[]>();
  for (const place of places) memo(groups, place.key, () => []).push(place);
  return groups;
}
