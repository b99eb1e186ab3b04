import { follow } from "../document/document.js";
import type { Place } from "../document/place.js";
import { ALL_TEXT, type Encoding, FORM_FIELD } from "../inclusion/as-text.js";
import type { Step } from "../inclusion/pair.js";
import { textOf } from "../json.js";
import { quote } from "../report/wording.js";
import { formatsOf } from "../schema/formats.js";
import { itemSchema } from "../schema/items.js";
import { propertySchema } from "../schema/properties.js";
import type { Schema } from "../schema/schema.js";
import { ANY, ARRAY, NOT_NULL, OBJECT } from "../schema/types.js";
import { type Both, both } from "../sides.js";
import { headersIn, isRequired, member, type Scope } from "./scope.js";
import { compareStyles } from "./serialization.js";

const KEYWORDS = ["encoding", "itemEncoding", "prefixEncoding"];
const ANY_BYTES = "application/octet-stream";

/** A form's fields are text, unless their `contentType` on either side says otherwise. */
export function encodingOfForm(media: Both<Place>): Encoding {
  function ofMember(step: Step): Encoding | undefined {
    if (!("property" in step)) return FORM_FIELD;
    const settings = [media.before, media.after].map((one) => one.at("encoding").at(step.property).fields);
    if (settings.every((one) => "style" in one || "explode" in one)) return ALL_TEXT;
    return settings.some(({ contentType }) => /json|xml/i.test(textOf(contentType))) ? undefined : FORM_FIELD;
  }
  return { isText: false, ofMember };
}

/** Compares how the properties of a form or multipart body are written. */
export function compareEncodings(media: Both<Place>, scope: Scope): void {
  if (!KEYWORDS.some((keyword) => keyword in media.before.fields || keyword in media.after.fields)) return;
  for (const keyword of ["itemEncoding", "prefixEncoding"]) {
    const places = member(media, keyword);
    const at = places.after.exists ? places.after : places.before;
    if (scope.same(places)) continue;
    const dependsOn = [places.before, places.after];
    scope.report({ code: "unverified-change", at, message: () => `the ${keyword} changed`, dependsOn });
  }
  const maps = member(media, "encoding");
  if (scope.same(maps)) return;
  const { readers } = scope.comparison.schemas;
  const bodies = [readers.before.read(media.before.at("schema")), readers.after.read(media.after.at("schema"))];
  for (const name of new Set([...maps.before.members(), ...maps.after.members()].map(({ key }) => key))) {
    const properties = bodies.map((body) => body.nonNullShapes.map((shape) => propertySchema(shape, name)));
    // A property that only one side has is reported as that.
    const isUndeclared = properties.some((side) => side.every((schema) => schema?.parts.length === 0));
    if (isUndeclared && !(maps.before.at(name).exists && maps.after.at(name).exists)) continue;
    const types = properties.flat().reduce((shared, schema) => shared & (schema?.types ?? ANY), ANY);
    const encodings = member(maps, name);
    const subject = `the form field ${quote(name)}`;
    compareStyles(encodings, "form", () => types, subject, scope);
    compareContentTypes(encodings, properties[0]?.[0], subject, scope);
    comparePartHeaders(encodings, subject, scope);
  }
}

function compareContentTypes(encodings: Both<Place>, schema: Schema | undefined, subject: string, scope: Scope): void {
  const lists = both(encodings, ({ fields }) =>
    textOf(fields.contentType ?? usualContentType(schema))
      .toLowerCase()
      .split(/\s*,\s*/),
  );
  const covers = (ranges: string[]) => (type: string) =>
    [type, type.replace(/\/.*/, "/*"), "*/*", ANY_BYTES].some((range) => ranges.includes(range));
  const keepsOld = lists.before.every(covers(lists.after));
  const addsNone = lists.after.every(covers(lists.before));
  if (keepsOld && addsNone) return;
  const { before, after } = both(lists, (list) => list.join(", "));
  const at = encodings.after.exists ? encodings.after : encodings.before;
  const message = () => `the content type of ${subject} changed from ${quote(before)} to ${quote(after)}`;
  const effect = keepsOld ? "widens" : addsNone ? "narrows" : undefined;
  scope.report({ code: "serialization-changed", at, message, effect, before, after });
}

/** What OpenAPI takes a part to be when it has no `contentType`. An array is sent as one part for each item. */
function usualContentType(schema: Schema | undefined): string {
  const [first] = schema?.nonNullShapes ?? [];
  const shape = first?.types === ARRAY ? itemSchema(first, 0).nonNullShapes[0] : first;
  if (!shape || shape.types === NOT_NULL || formatsOf(shape).has("binary")) return ANY_BYTES;
  return shape.types & (OBJECT | ARRAY) ? "application/json" : "text/plain";
}

function comparePartHeaders(encodings: Both<Place>, subject: string, scope: Scope): void {
  const byName = (map: Place) => new Map(headersIn(map).map((header) => [header.key.toLowerCase(), header]));
  const headers = both(encodings, (encoding) => byName(encoding.at("headers")));
  for (const [name, at] of new Map([...headers.before, ...headers.after])) {
    const { before, after } = both(headers, (side) => side.get(name));
    if (before && after)
      scope.compareSchemas(
        both({ before, after }, (header) => follow(header).end.at("schema")),
        ALL_TEXT,
      );
    const needed = both({ before, after }, (header) => header !== undefined && isRequired(header));
    if (needed.before === needed.after) continue;
    const message = () => `${subject} ${needed.after ? "now" : "no longer"} needs the header ${quote(at.key)}`;
    scope.report({
      code: "serialization-changed",
      at,
      message,
      effect: needed.after ? "narrows" : "widens",
    });
  }
}
