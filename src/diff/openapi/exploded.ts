import { follow } from "../document/document.js";
import type { Place } from "../document/place.js";
import { ALL_TEXT } from "../inclusion/as-text.js";
import { isObject, textOf } from "../json.js";
import { quote } from "../report/wording.js";
import { CONSTRAINTS } from "../schema/keywords.js";
import { ENDS, ITEMS, isWithin, limitOf } from "../schema/limits.js";
import { declarationsOf, propertiesOf } from "../schema/properties.js";
import type { Shape } from "../schema/shape.js";
import { ARRAY, OBJECT } from "../schema/types.js";
import { type Both, both } from "../sides.js";
import { match } from "./endpoints.js";
import { chainOf, isRequired, type Scope } from "./scope.js";
import { compareSerialization, styleOf } from "./serialization.js";

/** One name in a query string: a parameter, or a property of an object that is exploded into the query. */
interface QueryName {
  name: string;
  at: Place;
  parameter: Place;
  schema: Place;
  isNeeded: boolean;
}

/** The keywords of an object that says no more than its properties would as parameters. */
const PLAIN_OBJECT = new Set(["type", "properties", "required", "$ref", "allOf"]);
const PLAIN_LIST = new Set(["type", "items", "minItems", "maxItems", "uniqueItems", "$ref", "allOf"]);

/**
 * An exploded object's own name never reaches the wire, so it may be renamed or split into parameters. Of the query
 * parameters that only one side has, this compares those that were regrouped so, and tells whether there were any.
 */
export function compareRegrouped(parameters: Both<Place[]>, scope: Scope): boolean {
  if (parameters.before.length === 0 || parameters.after.length === 0) return false;
  const names = both(parameters, (side) => side.flatMap((parameter) => namesOf(parameter, scope)));
  const { kept, removed, added } = match(names, ({ name }) => name);
  if (kept.length === 0) return false;
  const subject = (name: string) => `the query parameter ${quote(name)}`;
  for (const { name, at } of removed) {
    scope.report({
      code: "parameter-removed",
      at,
      message: () => `${subject(name)} was removed`,
      removed: chainOf(at),
    });
  }
  for (const { name, at, isNeeded } of added) {
    const message = () => `${subject(name)} was added${isNeeded ? ", and is required" : ""}`;
    scope.report({ code: isNeeded ? "required-parameter-added" : "parameter-added", at, message });
  }
  for (const pair of kept) {
    const schemas = both(pair, ({ schema }) => schema);
    const owners = both(pair, ({ parameter }) => parameter);
    const needed = both(pair, ({ isNeeded }) => isNeeded);
    scope.reportRequired(needed, pair.after.at, subject(pair.after.name));
    compareSerialization(owners, schemas, subject(pair.after.name), scope);
    scope.compareSchemas(schemas, ALL_TEXT);
  }
  return true;
}

/** An exploded list of one item is written as that item. Where a single value became such a list, the item's schema. */
export function repeatedItem(parameters: Both<Place>, schemas: Both<Place>, scope: Scope): Place | undefined {
  const { readers } = scope.comparison.schemas;
  if (!isExploded(parameters.after) || readers.before.read(schemas.before).types & (ARRAY | OBJECT)) return undefined;
  const [list, other] = readers.after.read(schemas.after).nonNullShapes;
  if (other || list?.types !== ARRAY || !saysOnly(list, PLAIN_LIST)) return undefined;
  const takesOne = ENDS.every((end) => isWithin(1, limitOf(list, ITEMS, end), end));
  const [item, more] = list.each("items");
  return takesOne && !more && isObject(item?.value) ? item : undefined;
}

function isExploded(parameter: Place): boolean {
  const { style, explode } = styleOf(parameter, "form");
  return parameter.fields.in === "query" && style === "form" && explode;
}

function namesOf(at: Place, scope: Scope): QueryName[] {
  const parameter = follow(at).end;
  const schema = parameter.at("schema");
  const whole = [{ name: textOf(parameter.fields.name), at, parameter, schema, isNeeded: isRequired(parameter) }];
  const [shape, other] = scope.comparison.schemas.readers[at.file.document.side].read(schema).nonNullShapes;
  if (!isExploded(parameter) || other || shape?.types !== OBJECT) return whole;
  const { declared, required } = propertiesOf(shape);
  const properties = [...declared].flatMap((name) => declarationsOf(shape, name));
  const isPlain =
    saysOnly(shape, PLAIN_OBJECT) &&
    properties.length === declared.size &&
    [...required].every((name) => isRequired(parameter) && declared.has(name));
  if (!isPlain || declared.size === 0) return whole;
  return properties.map((own) => ({ name: own.key, at: own, parameter, schema: own, isNeeded: required.has(own.key) }));
}

function saysOnly({ keywords, unresolved }: Shape, plain: ReadonlySet<string>): boolean {
  return unresolved.length === 0 && [...keywords].every((keyword) => plain.has(keyword) || !CONSTRAINTS.has(keyword));
}
