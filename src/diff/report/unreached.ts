import type { Document } from "../document/document.js";
import type { Place } from "../document/place.js";
import { equalValues } from "../json.js";

/** The names of the schemas that were edited although no operation uses them, so that no change speaks of them. */
export function unreachedSchemas(unused: readonly Place[], { schemaMaps }: Document): string[] {
  const wasEdited = ({ key, value }: Place) =>
    schemaMaps.some((map) => map.at(key).exists && !equalValues(map.at(key).value, value));
  return unused
    .filter(wasEdited)
    .map(({ key }) => key)
    .sort();
}
