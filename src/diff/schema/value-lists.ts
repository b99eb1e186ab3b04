import type { Place } from "../document/place.js";
import { canonical } from "../json.js";
import type { Branch } from "./branches.js";
import { CONSTRAINTS } from "./keywords.js";
import { type Types, typeOf } from "./types.js";

/** Allowed values, by their canonical text. */
export type Values = ReadonlyMap<string, unknown>;

/** An `enum`, a `const`, or a union of those. */
export interface ValueList {
  at: Place;
  values: Values;
  /** For a union: its variants. */
  members?: readonly Member[];
}

export interface Member {
  variant: Place;
  conjuncts: readonly Place[];
  values: Values;
}

const ONLY_LISTS = new Set(["const", "enum", "type", "format", "nullable", "$ref", "allOf", "oneOf", "anyOf"]);

/** Every list that a branch's values must be in, its own keywords first. */
export function listsOf({ conjuncts, unions }: Branch): readonly ValueList[] {
  const lists: ValueList[] = [];
  for (const conjunct of conjuncts) {
    const { const: constant, enum: values } = conjunct.fields;
    if (constant !== undefined) lists.push({ at: conjunct.at("const"), values: valuesOf([constant]) });
    if (Array.isArray(values)) lists.push({ at: conjunct.at("enum"), values: valuesOf(values) });
  }
  return lists.length > 0 ? [...lists, ...unions] : unions;
}

/** The values that are in all the lists; undefined where there is no list. */
export function sharedValues(lists: readonly ValueList[]): Values | undefined {
  if (lists.length < 2) return lists[0]?.values;
  return new Map([...(lists[0]?.values ?? [])].filter(([text]) => lists.every(({ values }) => values.has(text))));
}

export function typesOfValues(values: Values): Types {
  let types = 0;
  for (const value of values.values()) types |= typeOf(value);
  return types;
}

/**
 * A union's branches, with those that only list values joined into one. So an enum reads the same whether it is a
 * plain list or a titled constant for each value. A `oneOf` is left as it is where a value could match twice.
 */
export function joinListedVariants(union: Place, branches: readonly Branch[]): readonly Branch[] {
  const members: Member[] = [];
  const others: Branch[] = [];
  let declared = 0;
  let count = 0;
  for (const branch of branches) {
    const member = asMember(branch);
    if (member) {
      members.push(member);
      declared |= branch.types;
      count += member.values.size;
    } else others.push(branch);
  }
  if (members.length < 2) return branches;
  const values = new Map(members.flatMap((member) => [...member.values]));
  const listed = typesOfValues(values);
  if (union.key === "oneOf" && (count > values.size || others.some(({ types }) => types & listed))) return branches;
  const unions = [{ at: union, values, members }];
  return [{ conjuncts: [], choices: [], unresolved: [], unions, types: declared }, ...others];
}

function asMember(branch: Branch): Member | undefined {
  const { conjuncts, choices, unresolved, types } = branch;
  const [variant] = choices;
  if (!variant || choices.length > 1 || unresolved.length > 0) return undefined;
  for (const { fields } of conjuncts) {
    for (const keyword in fields) if (CONSTRAINTS.has(keyword) && !ONLY_LISTS.has(keyword)) return undefined;
  }
  const values = sharedValues(listsOf(branch));
  return values?.size && !(typesOfValues(values) & ~types) ? { variant, conjuncts, values } : undefined;
}

function valuesOf(list: unknown[]): Values {
  return new Map(list.map((value) => [canonical(value), value]));
}
