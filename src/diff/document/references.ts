import { memo } from "../memo.js";
import { type Document, targetOf, type Unresolved } from "./document.js";
import { Place } from "./place.js";
import { subtypesOf } from "./subtypes.js";
import { walkStructure } from "./walk.js";

export interface Dangling extends Unresolved {
  holder: Place;
}

interface Survey {
  /** The first use of each reference that cannot be resolved. */
  dangling: Map<string, Dangling>;
  /** The named schemas to which no reference leads from outside the components. */
  unused: Place[];
}

/** Follows every reference once: those of the root file, and of all that it reaches elsewhere. */
export function surveyReferences(document: Document): Survey {
  const { root } = document;
  const dangling = new Map<string, Dangling>();
  /** What each component refers to. All that is in no component counts as the root's. */
  const uses = new Map<Place, Place[]>();
  const starts = new Set([root]);
  const visited = new Set<unknown>();

  function record(start: Place, keys: readonly string[], target: Place): void {
    if (target.file !== root.file) starts.add(target);
    memo(uses, start === root ? componentAt(root, keys) : start, () => []).push(target);
  }

  for (const start of starts) {
    walkStructure(start.value, (object, keys) => {
      const { $ref, discriminator } = object;
      if (discriminator) {
        for (const subtype of subtypesOf(start.descend(keys)).values()) {
          if (subtype instanceof Place) record(start, keys, subtype);
        }
      }
      if ($ref === null) {
        const holder = start.descend(keys);
        const target = `${holder.file.name} ${holder.pointer}`;
        dangling.set(target, {
          target,
          reference: "",
          cause: "is empty (YAML reads an unquoted # as a comment)",
          holder,
        });
      }
      if (typeof $ref !== "string" || (start !== root && visited.has(object))) return;
      if (start !== root) visited.add(object);
      // Nearly every reference resolves from the top, which saves making a place for it.
      const quick = $ref.startsWith("#/") && document.resolve($ref, start.file.root);
      const target = quick instanceof Place ? quick : targetOf(start.descend(keys));
      if (target instanceof Place) record(start, keys, target);
      else if (!dangling.has(target.target)) dangling.set(target.target, { ...target, holder: start.descend(keys) });
    });
  }

  const reached = new Set([root]);
  for (const user of reached) {
    for (const target of uses.get(user) ?? []) {
      if (reached.has(target)) continue;
      reached.add(target);
      if (target.file === root.file) reached.add(componentAt(root, target.keys));
    }
  }
  const schemas = document.schemaMaps.flatMap((map) => map.members());
  return { dangling, unused: schemas.filter((schema) => !reached.has(schema)) };
}

function componentAt(root: Place, keys: readonly string[]): Place {
  if (keys[0] === "paths") return root;
  const [first, second, third] = keys;
  if (first === "components" && second && third) return root.at(first).at(second).at(third);
  const isSwaggerMap = first === "definitions" || first === "parameters" || first === "responses";
  return isSwaggerMap && second ? root.at(first).at(second) : root;
}
