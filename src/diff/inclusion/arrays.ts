import { containsOf, itemSchema, prefixLength, uniqueItemsOf } from "../schema/items.js";
import { ITEMS } from "../schema/limits.js";
import type { Shape } from "../schema/shape.js";
import { reportConstraint } from "./constraint.js";
import { guaranteed } from "./limits.js";
import type { Pair } from "./pair.js";

export function compareArrays(pair: Pair<Shape>): void {
  const { from, to } = pair;
  const most = guaranteed(from, ITEMS, "max").value;
  compareItems(pair, most);
  compareContains(pair, most);
  const unique = uniqueItemsOf(to);
  if (unique && most > 1 && !uniqueItemsOf(from)) {
    reportConstraint(pair, { at: unique, counterpart: from.each("uniqueItems")[0], demand: "have unique items" });
  }
}

function compareItems(pair: Pair<Shape>, most: number): void {
  const { from, to } = pair;
  // The position after the longer prefix stands for all the rest.
  const last = Math.max(prefixLength(from), prefixLength(to));
  for (let item = 0; item <= last && item < most; item++) {
    const ours = itemSchema(from, item);
    const theirs = itemSchema(to, item);
    const at = theirs.parts.find(({ value }) => value === false) ?? theirs.parts[0];
    if (ours.isImpossible) return;
    const isNewRule = ours.parts.length === 0 && (item < prefixLength(to) || at?.key === "unevaluatedItems");
    if (at && theirs.isImpossible) {
      reportConstraint(pair, { at, demand: `end before position ${item}`, detail: item, hint: { member: { item } } });
      return;
    }
    if (!at || !isNewRule) pair.descend(ours, theirs, { item });
    else if (!pair.isOpen(theirs)) {
      const demand = `follow a rule for the item at position ${item}`;
      reportConstraint(pair, { at, demand, detail: item, hint: { member: { item } } });
    }
  }
}

function compareContains(pair: Pair<Shape>, most: number): void {
  const { from, to } = pair;
  const ours = containsOf(from);
  for (const { at, min, max } of containsOf(to)) {
    const wanted = to.reader.read(at);
    const asMany = ours.filter((own) => own.min >= min).map((own) => from.reader.read(own.at));
    const hasFewEnough = ours.some((own) => own.max <= max && pair.provesBackwards(wanted, from.reader.read(own.at)));
    const report = (keyword: string, demand: string) => {
      const counterpart = ours[0]?.at.parent?.at(keyword);
      const bound = at.parent?.at(keyword);
      const places = bound?.exists ? { at: bound, counterpart: counterpart?.exists ? counterpart : undefined } : { at };
      reportConstraint(pair, {
        ...places,
        demand: `have ${demand} items that match "contains"`,
        detail: [keyword, min, String(max)],
        related: [at],
        hint: { breaks: at },
      });
    };
    if (min > 0 && !pair.carriesOver(asMany, wanted)) report("minContains", `${min} or more`);
    if (max < most && !hasFewEnough) report("maxContains", `${max} or fewer`);
  }
}
