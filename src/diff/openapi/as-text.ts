import type { Place } from "../document/place.js";
import { textOf } from "../json.js";
import type { Side } from "../result.js";
import { shapeAccepts } from "../schema/accepts.js";
import { itemSchema, prefixLength } from "../schema/items.js";
import { CONSTRAINTS } from "../schema/keywords.js";
import { limitOf, VALUE } from "../schema/limits.js";
import type { Schema } from "../schema/schema.js";
import type { Shape } from "../schema/shape.js";
import { ARRAY, BOOLEAN, INTEGER, NOT_NULL, OBJECT, STRING, typeNames } from "../schema/types.js";
import { type Both, both } from "../sides.js";
import type { Scope } from "./scope.js";

const TAKES_ANY_TEXT = new Set(["type", "nullable", "$ref", "allOf", "anyOf", "oneOf", "pattern"]);
const PLAIN_LIST = new Set(["type", "items", "$ref"]);

/**
 * Compares the schemas of a parameter or header, which is text on the wire whatever its type. So a change of type
 * breaks nothing where the reader has a string that accepts all of the writer's values, as they are written out.
 */
export function compareAsText(places: Both<Place>, subject: string, scope: Scope): void {
  if (scope.same(places)) return;
  const { readers } = scope.comparison.schemas;
  const whole = { before: readers.before.read(places.before), after: readers.after.read(places.after) };
  const [writer, reader]: [Side, Side] = scope.isSent ? ["before", "after"] : ["after", "before"];
  const [written, read] = [itemsOf(whole[writer]), itemsOf(whole[reader], PLAIN_LIST)];
  const schemas = written && read ? { ...whole, [writer]: written, [reader]: read } : whole;
  if (!readsAll(schemas[reader], schemas[writer])) {
    scope.compareSchemas(places);
    return;
  }
  const { before, after } = both(schemas, ({ types }) => typeNames(types & NOT_NULL).join(" or "));
  const [schema = places.after] = schemas.after.parts;
  const at = schema.at("type").exists && schema.parent === places.after.parent ? schema.at("type") : places.after;
  const what = schemas === whole ? subject : `the items of ${subject}`;
  const message = () => `the type of ${what} changed from ${before} to ${after}, which is the same text on the wire`;
  // Generated clients change their signature, unless one side never had a type.
  const circumstance = (schemas[writer].types & NOT_NULL) === NOT_NULL ? "wasText" : "sameText";
  scope.report({ code: "type-changed", at, message, before, after, circumstance });
}

function itemsOf({ nonNullShapes: [only, other] }: Schema, keywords?: ReadonlySet<string>): Schema | undefined {
  const isList = only?.types === ARRAY && !other && prefixLength(only) === 0;
  return isList && (!keywords || saysOnly(only, keywords)) ? itemSchema(only, 0) : undefined;
}

/** Whether the reader has one string schema that takes the text of each value, where some of those are no strings. */
function readsAll(reader: Schema, writer: Schema): boolean {
  const [text, other] = reader.nonNullShapes;
  if (text?.types !== STRING || other || !(writer.types & NOT_NULL & ~STRING)) return false;
  if (reader.unresolved.length + writer.unresolved.length > 0) return false;
  return writer.nonNullShapes.length > 0 && writer.nonNullShapes.every((shape) => readsShape(text, shape));
}

function readsShape(text: Shape, shape: Shape): boolean {
  const isUntyped = shape.types === NOT_NULL && !shape.keywords.has("properties") && !shape.keywords.has("items");
  if (shape.types & (ARRAY | OBJECT) && !isUntyped) return false;
  const values = shape.values ? [...shape.values.values()] : shape.types === BOOLEAN ? [true, false] : undefined;
  if (values) return values.every((value) => value === null || shapeAccepts(text, textOf(value)));
  // An untyped schema that becomes a string may keep the limits that it had.
  const isKept = (keyword: string) =>
    isUntyped && text.each(keyword).every(({ value }) => shape.each(keyword).some((own) => own.value === value));
  const isMet = (keyword: string) => TAKES_ANY_TEXT.has(keyword) || !CONSTRAINTS.has(keyword) || isKept(keyword);
  if (text.values || ![...text.keywords].every(isMet)) return false;
  const digits = limitOf(shape, VALUE, "min").value >= 0 ? "^[0-9]+$" : "^-?[0-9]+$";
  const fits = ({ value }: Place) =>
    text.reader.patterns.isInside(shape.types === INTEGER ? digits : "", textOf(value));
  return isKept("pattern") || text.each("pattern").every(fits);
}

export function saysOnly({ keywords, unresolved }: Shape, plain: ReadonlySet<string>): boolean {
  return unresolved.length === 0 && [...keywords].every((keyword) => plain.has(keyword) || !CONSTRAINTS.has(keyword));
}
