import type { Place } from "../document/place.js";
import { stringsOf } from "../json.js";
import { quote } from "../report/wording.js";
import { accepts } from "../schema/accepts.js";
import { propertiesOf, propertySchema, remainderSchema } from "../schema/properties.js";
import type { Shape } from "../schema/shape.js";
import { OBJECT, STRING } from "../schema/types.js";
import { reportConstraint } from "./constraint.js";
import type { Pair } from "./pair.js";

export function compareDependencies(pair: Pair<Shape>): void {
  const { from, to } = pair;
  const ours = propertiesOf(from);
  const theirs = propertiesOf(to);
  const canHave = ({ key }: Place) => !propertySchema(from, key)?.isImpossible;
  for (const at of theirs.dependentNames.filter(canHave)) {
    const own = ours.dependentNames.filter(({ key }) => key === at.key);
    const present = new Set([at.key, ...own.flatMap(({ value }) => stringsOf(value))]);
    for (const name of stringsOf(at.value).filter((name) => !present.has(name) && !ours.required.has(name))) {
      const demand = `have ${quote(name)} when it has ${quote(at.key)}`;
      reportConstraint(pair, {
        at,
        counterpart: own[0],
        demand,
        detail: name,
        hint: { without: name, having: at.key },
      });
    }
  }
  for (const at of theirs.dependentSchemas.filter(canHave)) {
    const own = ours.dependentSchemas.filter(({ key }) => key === at.key);
    const inner = from.reader.read(...own);
    const outer = to.reader.read(at);
    if ((own.length === 1 && pair.carriesOver([inner], outer)) || pair.provesFor(OBJECT, inner, outer)) continue;
    reportConstraint(pair, { at, counterpart: own[0], demand: `match a further schema when it has ${quote(at.key)}` });
  }
}

export function comparePropertyNames(pair: Pair<Shape>): void {
  const { from, to } = pair;
  const own = from.each("propertyNames");
  const rules = to.each("propertyNames");
  if (!rules[0]) return;
  const ours = from.reader.read(...own);
  const theirs = to.reader.read(...rules);
  const { declared, patterns } = propertiesOf(from);
  const isClosed = patterns.size === 0 && remainderSchema(from).isImpossible;
  if (isClosed && [...declared].every((name) => accepts(theirs, name))) return;
  if (pair.provesFor(STRING, ours, theirs)) return;
  reportConstraint(pair, { at: rules[0], counterpart: own[0], demand: "keep to a stricter rule for property names" });
}
