// Parameters, headers and form fields are text on the wire, whatever their type.
import type { Place } from "../document/place.js";
import { textOf } from "../json.js";
import { keywordChange } from "../report/annotations.js";
import type { Finding, Message } from "../report/finding.js";
import type { Direction } from "../result.js";
import { shapeAccepts } from "../schema/accepts.js";
import { formatsOf } from "../schema/formats.js";
import { CONSTRAINTS } from "../schema/keywords.js";
import { limitOf, VALUE } from "../schema/limits.js";
import { Schema } from "../schema/schema.js";
import type { Shape } from "../schema/shape.js";
import { ARRAY, BOOLEAN, INTEGER, NOT_NULL, OBJECT, STRING, typeNames } from "../schema/types.js";
import { both } from "../sides.js";
import type { Pair, Step } from "./pair.js";
import { defaultChanged } from "./shapes.js";

/** How a value and its members are written. Undefined stands for JSON, in which 1 and "1" differ. */
export interface Encoding {
  isText: boolean;
  ofMember(step: Step): Encoding | undefined;
}

/** A parameter or header, or a form field with a style: each member is text too. */
export const ALL_TEXT: Encoding = { isText: true, ofMember: () => ALL_TEXT };

/** A form field without a style: a list is sent item by item, but an object as JSON. */
export const FORM_FIELD: Encoding = { isText: true, ofMember: (step) => ("item" in step ? FORM_FIELD : undefined) };

const TAKES_ANY_TEXT = new Set(["type", "nullable", "$ref", "allOf", "anyOf", "oneOf", "pattern"]);

/**
 * A change of type breaks nothing where the reader has a string that accepts all of the writer's values, as they are
 * written out. These are the findings for such a pair, in place of its own; undefined for any other pair.
 */
export function findingsAsText(pair: Pair, direction: Direction): Finding[] | undefined {
  const { from, to } = pair;
  if (!(from instanceof Schema && to instanceof Schema)) return undefined;
  const schemas = pair.inOrder(from, to);
  const writer = direction === "request" ? schemas.before : schemas.after;
  if (!readsAll(writer === from ? to : from, writer)) return undefined;

  const { before, after } = both(schemas, ({ types }) => typeNames(types & NOT_NULL).join(" or "));
  const at = pair.place.at("type").exists ? pair.place.at("type") : pair.place;
  const message: Message = (nameOf) =>
    `the type of ${nameOf(at)} changed from ${before} to ${after}, which is the same text on the wire`;
  // Generated clients change their signature, unless one side never had a type.
  const circumstance = (writer.types & NOT_NULL) === NOT_NULL ? "wasText" : "sameText";
  const findings: Finding[] = [{ code: "type-changed", at, message, before, after, circumstance }];

  const objects = both(schemas, ({ nonNullShapes }) => nonNullShapes.flatMap(({ conjuncts }) => conjuncts));
  const change = keywordChange(objects.before, objects.after, "default");
  if (change && textOf(change.before) !== textOf(change.after)) findings.push(defaultChanged(change));
  return findings;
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
  const isBytes = (keyword: string) => keyword === "format" && [...formatsOf(text).keys()].join() === "binary";
  const isMet = (keyword: string) =>
    isBytes(keyword) || TAKES_ANY_TEXT.has(keyword) || !CONSTRAINTS.has(keyword) || isKept(keyword);
  if (text.values || ![...text.keywords].every(isMet)) return false;
  const digits = limitOf(shape, VALUE, "min").value >= 0 ? "^[0-9]+$" : "^-?[0-9]+$";
  const fits = ({ value }: Place) =>
    text.reader.patterns.isInside(shape.types === INTEGER ? digits : "", textOf(value));
  return isKept("pattern") || text.each("pattern").every(fits);
}
