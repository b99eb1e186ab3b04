import type { Place } from "../document/place.js";
import { INNER_FORMATS } from "../document/swagger-upgrade.js";
import { equalValues, textOf } from "../json.js";
import { quote } from "../report/wording.js";
import { ANY, ARRAY, OBJECT, type Types } from "../schema/types.js";
import { type Both, both } from "../sides.js";
import type { Scope } from "./scope.js";

const ALLOW_FLAGS = { allowEmptyValue: "be empty", allowReserved: "hold reserved characters unescaped" };
const SCALARS = ANY & ~(ARRAY | OBJECT);
const QUERY_STYLES = new Set(["form", "spaceDelimited", "pipeDelimited", "deepObject"]);

/** Compares how a parameter or header is written, for the types that both sides allow. */
export function compareSerialization(fields: Both<Place>, schemas: Both<Place>, subject: string, scope: Scope): void {
  const { readers } = scope.comparison.schemas;
  const types = () => readers.before.read(schemas.before).types & readers.after.read(schemas.after).types;
  const location = fields.after.fields.in;
  compareStyles(fields, location === "query" || location === "cookie" ? "form" : "simple", types, subject, scope);
}

export function compareStyles(
  fields: Both<Place>,
  usual: string,
  sharedTypes: () => Types,
  subject: string,
  scope: Scope,
) {
  const at = fields.after.exists ? fields.after : fields.before;
  const { before, after } = both(fields, (field) => styleOf(field, usual));
  const differs = (type: Types) => sharedTypes() & type && wireForm(before, type) !== wireForm(after, type);
  if (!equalValues(before, after) && [ARRAY, OBJECT, SCALARS].some(differs)) {
    const name = ({ style, explode, inner }: Style) =>
      `${quote(style)}${explode ? ", exploded" : ""}${inner ? ` with inner lists as ${quote(inner)}` : ""}`;
    const message = () => `the style of ${subject} changed from ${name(before)} to ${name(after)}`;
    scope.report({ code: "serialization-changed", at, message, before, after });
  }
  for (const [flag, allowedTo] of Object.entries(ALLOW_FLAGS)) {
    const allowed = both(fields, (field) => field.fields[flag] === true);
    if (allowed.before === allowed.after) continue;
    const message = () => `${subject} may ${allowed.after ? "now" : "no longer"} ${allowedTo}`;
    const effect = allowed.after ? "widens" : "narrows";
    scope.report({ code: "serialization-changed", at, message, effect, detail: flag, ...allowed });
  }
}

interface Style {
  style: string;
  explode: boolean;
  /** How Swagger 2 writes the lists inside a list, where that is not with commas. */
  inner?: string;
}

export function styleOf(field: Place, usual: string): Style {
  const [media] = field.at("content").members();
  if (media) return { style: media.key, explode: false };
  const style = textOf(field.fields.style ?? usual);
  const explode = (field.fields.explode ?? (style === "form" || style === "cookie")) === true;
  const inner = field.fields[INNER_FORMATS];
  return typeof inner === "string" ? { style, explode, inner } : { style, explode };
}

/** Equal for two styles that write values of this type alike. */
function wireForm({ style, explode, inner }: Style, type: Types): string {
  const isQuery = QUERY_STYLES.has(style);
  if (type === SCALARS) return isQuery || style === "simple" || style === "text/plain" ? "plain" : style;
  if (style === "deepObject" || (style === "simple" && type === ARRAY)) return `${style} ${inner}`;
  return `${isQuery && explode ? "form" : style} ${explode} ${inner}`;
}
