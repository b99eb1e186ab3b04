import type { Place } from "./document/place.js";
import type { Comparison } from "./openapi/scope.js";
import { quote } from "./report/wording.js";
import type { CompareOptions, Direction } from "./result.js";
import { CONSTRAINTS } from "./schema/keywords.js";
import { type Both, both } from "./sides.js";

type Directions = CompareOptions["direction"];

const OTHER_COMPONENTS = [
  "parameters",
  "headers",
  "requestBodies",
  "responses",
  "mediaTypes",
  "callbacks",
  "pathItems",
];

export function compareJsonSchemas(roots: Both<Place>, comparison: Comparison, directions: Directions): void {
  compareSchemas(roots, comparison, directions);
  const isLibrary = ({ fields }: Place) => !Object.keys(fields).some((keyword) => CONSTRAINTS.has(keyword));
  if (isLibrary(roots.before) && isLibrary(roots.after)) compareDefinitions(roots, comparison, directions);
}

/** A file that holds only named schemas exists to be referred to, so each of them is judged on its own. */
export function compareDefinitions(roots: Both<Place>, comparison: Comparison, directions: Directions): void {
  const named = both(roots, (root) => {
    const maps = [root.at("$defs"), root.at("definitions"), root.at("components").at("schemas")];
    return new Map(maps.flatMap((map) => map.members()).map((schema) => [schema.key, schema]));
  });
  for (const [name, before] of named.before) {
    const after = named.after.get(name);
    const message = () => `the schema ${quote(name)} was removed, and other documents may refer to it`;
    if (after) compareSchemas({ before, after }, comparison, directions);
    else comparison.changes.add({ code: "unverified-change", at: before, message });
  }
}

/** The other components of such a file have no operation to be judged in. */
export function reportChangedComponents(roots: Both<Place>, { changes, sameness }: Comparison): void {
  const { before, after } = both(roots, (root) => root.at("components"));
  for (const kind of OTHER_COMPONENTS) {
    for (const old of before.at(kind).members()) {
      const current = after.at(kind).at(old.key);
      if (sameness.same(old, current)) continue;
      const message = () =>
        `${quote(old.key)} in ${kind} was ${current.exists ? "changed" : "removed"}, and other documents may refer to it`;
      changes.add({
        code: "unverified-change",
        at: current.exists ? current : old,
        message,
        dependsOn: [old, current],
      });
    }
  }
}

function compareSchemas(places: Both<Place>, { schemas }: Comparison, directions: Directions = "request"): void {
  const each: Direction[] = directions === "both" ? ["request", "response"] : [directions];
  for (const direction of each) schemas.compare({ ...places, direction });
}
