import { targetOf } from "../document/document.js";
import { Place } from "../document/place.js";
import { REFERENCE_KEYWORDS } from "../document/referenced-files.js";
import type { Shape } from "./shape.js";

/** A condition on the whole value: that it matches the schema at `place`, fails it, or has `place`'s key. */
export interface Guard {
  kind: "matches" | "fails" | "has";
  place: Place;
}

/** Members that a subschema evaluates, as long as all the guards hold. */
export interface Claim {
  kind: "all" | "name" | "pattern" | "index" | "contains";
  place: Place;
  guards: readonly Guard[];
}

/** An `unevaluatedProperties` or `unevaluatedItems`, which applies to the members that nothing claims. */
export interface Unevaluated {
  at: Place;
  claims: Claim[];
  /** Whether the claims hold for every value, which makes it a plain rule for the remaining members. */
  isFixed: boolean;
}

export const unevaluatedProperties = (shape: Shape) => unevaluated(shape, "unevaluatedProperties", propertyClaims);
export const unevaluatedItems = (shape: Shape) => unevaluated(shape, "unevaluatedItems", itemClaims);

type Claims = [Claim["kind"], Place[]][];

function unevaluated(shape: Shape, keyword: string, claimsOf: (schema: Place) => Claims): Unevaluated[] {
  return shape.each(keyword).flatMap((at) => {
    const claims = applied(shape, at.parent ?? at).flatMap(({ schema, guards }) => {
      const nested: Claims = schema === at.parent ? [] : [["all", [schema.at(keyword)]]];
      return [...claimsOf(schema), ...nested].flatMap(([kind, places]) =>
        places.filter(({ exists }) => exists).map((place) => ({ kind, place, guards })),
      );
    });
    if (claims.some(({ kind, guards }) => kind === "all" && guards.length === 0)) return [];
    return [{ at, claims, isFixed: claims.every(({ kind, guards }) => kind !== "contains" && guards.length === 0) }];
  });
}

function propertyClaims(schema: Place): Claims {
  return [
    ["name", schema.at("properties").members()],
    ["pattern", schema.at("patternProperties").members()],
    ["all", [schema.at("additionalProperties")]],
  ];
}

function itemClaims(schema: Place): Claims {
  const { prefix, rest } = tupleOf(schema);
  return [
    ["index", prefix],
    ["all", rest ? [rest] : []],
    ["contains", [schema.at("contains")]],
  ];
}

/** A schema object's rules for items, in the spelling of any draft. */
export function tupleOf(schema: Place): { prefix: Place[]; rest: Place | undefined } {
  const isOldTuple = Array.isArray(schema.fields.items);
  const [prefix, rest] = isOldTuple ? ["items", "additionalItems"] : ["prefixItems", "items"];
  return {
    prefix: Array.isArray(schema.fields[prefix]) ? schema.at(prefix).members() : [],
    rest: schema.fields[rest] === undefined ? undefined : schema.at(rest),
  };
}

/** The schema objects that apply to the same value as `owner`, each with the conditions under which it does. */
function applied(shape: Shape, owner: Place): { schema: Place; guards: Guard[] }[] {
  const found = new Map([[`${owner.id}`, { schema: owner, guards: [] as Guard[] }]]);
  for (const { schema, guards: outer } of found.values()) {
    const add = (inner: Place, guard?: Guard): void => {
      if (!inner.exists || outer.some(({ place }) => place === inner)) return;
      const guards =
        guard && !outer.some(({ place, kind }) => place === guard.place && kind === guard.kind)
          ? [...outer, guard]
          : outer;
      shape.reader.budget.spend(10 + guards.length);
      const key = [inner.id, ...guards.map(({ kind, place }) => kind + place.id)].join();
      if (!found.has(key)) found.set(key, { schema: inner, guards });
    };
    for (const keyword of REFERENCE_KEYWORDS) {
      const target = typeof schema.fields[keyword] === "string" && targetOf(schema, keyword);
      if (target instanceof Place) add(target);
    }
    for (const part of schema.at("allOf").members()) add(part);
    for (const variant of [...schema.at("anyOf").members(), ...schema.at("oneOf").members()]) {
      const choice = shape.choices.find(({ parent }) => parent === variant.parent);
      if (choice === variant) add(variant);
      else if (!choice || variant.parent?.key === "anyOf") add(variant, { kind: "matches", place: variant });
    }
    const place = schema.at("if");
    if (place.exists) {
      add(place, { kind: "matches", place });
      add(schema.at("then"), { kind: "matches", place });
      add(schema.at("else"), { kind: "fails", place });
    }
    for (const place of schema.at("dependentSchemas").members()) add(place, { kind: "has", place });
  }
  return [...found.values()];
}
