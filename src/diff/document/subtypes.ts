import { isObject } from "../json.js";
import { memo } from "../memo.js";
import { type Document, targetOf, type Unresolved } from "./document.js";
import { Place } from "./place.js";
import { discriminatorTargets } from "./referenced-files.js";

const subtypesByOwner = new WeakMap<Place, ReadonlyMap<string, Place | Unresolved>>();
const childrenByDocument = new WeakMap<Document, Map<Place, Place[]>>();

/** The schema that each value of `owner`'s discriminator selects: by its mapping, or by the name of a schema that extends it. */
export function subtypesOf(owner: Place): ReadonlyMap<string, Place | Unresolved> {
  return memo(subtypesByOwner, owner, () => findSubtypes(owner));
}

function findSubtypes(owner: Place): Map<string, Place | Unresolved> {
  const { document } = owner.file;
  const { discriminator } = owner.fields;
  const subtypes = new Map<string, Place | Unresolved>();
  if (!discriminator) return subtypes;
  for (const [value, reference] of discriminatorTargets(isObject(discriminator) ? discriminator : {})) {
    subtypes.set(value, document.resolve(reference, reference.startsWith("#/components/") ? document.root : owner));
  }
  const mapped = new Set(subtypes.values());
  const variants = [...owner.at("oneOf").members(), ...owner.at("anyOf").members()].flatMap(referencedBy);
  const named = new Set(variants.length > 0 ? variants : childrenIn(document).get(owner));
  for (const schema of named) {
    if (!mapped.has(schema) && !subtypes.has(schema.key)) subtypes.set(schema.key, schema);
    if (variants.length === 0) for (const child of childrenIn(document).get(schema) ?? []) named.add(child);
  }
  return subtypes;
}

/** For each schema, the named schemas that extend it with `allOf`. */
function childrenIn(document: Document): Map<Place, Place[]> {
  return memo(childrenByDocument, document, () => {
    const found = new Map<Place, Place[]>();
    for (const schema of document.schemaMaps.flatMap((map) => map.members())) {
      const parents = schema.fields.allOf ? schema.at("allOf").members().flatMap(referencedBy) : [];
      for (const parent of parents) memo(found, parent, () => []).push(schema);
    }
    return found;
  });
}

function referencedBy(holder: Place): Place[] {
  const target = typeof holder.fields.$ref === "string" && targetOf(holder);
  return target instanceof Place ? [target] : [];
}
