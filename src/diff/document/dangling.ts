import { type Document, targetOf, type Unresolved } from "./document.js";
import { Place } from "./place.js";
import { walkStructure } from "./walk.js";

export interface Dangling extends Unresolved {
  holder: Place;
}

/** The first use of each reference that cannot be resolved, in the root file and in all that it reaches elsewhere. */
export function danglingReferences(document: Document): Map<string, Dangling> {
  const found = new Map<string, Dangling>();
  const starts = new Set([document.root]);
  const visited = new Set<unknown>();
  for (const start of starts) {
    walkStructure(start.value, (object, keys) => {
      const { $ref } = object;
      if ($ref === null) {
        const holder = start.descend(keys);
        const target = `${holder.file.name} ${holder.pointer}`;
        found.set(target, { target, reference: "", cause: "is empty (YAML reads an unquoted # as a comment)", holder });
      }
      if (typeof $ref !== "string" || (start !== document.root && visited.has(object))) return;
      if (start !== document.root) visited.add(object);
      // Nearly every reference resolves from the top, which saves making a place for it.
      const quick = $ref.startsWith("#/") && document.resolve($ref, start.file.root);
      const target = quick instanceof Place ? quick : targetOf(start.descend(keys));
      if (target instanceof Place) {
        if (target.file !== document.root.file) starts.add(target);
      } else if (!found.has(target.target)) {
        found.set(target.target, { ...target, holder: start.descend(keys) });
      }
    });
  }
  return found;
}
