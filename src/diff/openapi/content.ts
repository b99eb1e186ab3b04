import type { Place } from "../document/place.js";
import { FORM_TYPES } from "../document/swagger-upgrade.js";
import { quote } from "../report/wording.js";
import { type Both, both } from "../sides.js";
import { compareEncodings, encodingOfForm } from "./encodings.js";
import { canRead, covering, type MediaType, mediaTypeOf } from "./media-types.js";
import { member, type Scope } from "./scope.js";

/** Compares two maps of media types. */
export function compareContent(content: Both<Place>, subject: string, scope: Scope): void {
  const resolved = scope.resolve(content);
  if (!resolved) return;
  const types = both(resolved, (map) => map.members().map(mediaTypeOf));
  const successors = new Set<MediaType>();
  const compare = (before: MediaType, after: MediaType) =>
    compareMedia({ before: before.at, after: after.at }, subject, scope);
  const charsetsFit = (before: MediaType, after: MediaType) =>
    scope.isSent ? canRead(after, before, true) : canRead(before, after, false);
  const predecessorOf = (after: MediaType) =>
    covering(
      after,
      types.before.filter((one) => charsetsFit(one, after)),
    );
  for (const before of types.before) {
    const after = covering(
      before,
      types.after.filter((one) => charsetsFit(before, one)),
    );
    if (after) compare(before, after);
    if (after?.type === before.type) successors.add(after);
    // A reader that was ready for a whole range is ready for a part of it.
    if (after || (!scope.isSent && types.after.some((other) => predecessorOf(other) === before))) continue;
    const { at } = before;
    const message = () => `the media type ${quote(at.key)} was removed from ${subject}`;
    scope.report({ code: "media-type-removed", at, message, before: at.key });
  }
  for (const after of types.after.filter((one) => !successors.has(one))) {
    const { at } = after;
    const message = () => `the media type ${quote(at.key)} was added to ${subject}`;
    scope.report({ code: "media-type-added", at, message, after: at.key });
    const before = predecessorOf(after);
    if (before) compare(before, after);
  }
}

function compareMedia(starts: Both<Place>, subject: string, scope: Scope): void {
  const media = scope.resolve(starts);
  if (!media) return;
  scope.compareAnnotations(media, subject, ["description", "example", "examples"]);
  const { key } = starts.after;
  const schemas = member(media, "schema");
  if (/json/i.test(key) || !isSameUpload(schemas)) {
    scope.compareSchemas(schemas, FORM_TYPES.test(key) ? encodingOfForm(media) : undefined);
  }
  if ("itemSchema" in media.before.fields || "itemSchema" in media.after.fields) {
    scope.compareSchemas(member(media, "itemSchema"));
  }
  compareEncodings(media, scope);
}

/** OpenAPI 3.0 describes raw bytes as a binary string; 3.1 needs no schema for them. */
function isSameUpload({ before, after }: Both<Place>): boolean {
  const says = (schema: Place) =>
    Object.keys(schema.fields).filter((key) => key !== "description" && key !== "contentMediaType");
  const isBinary = (schema: Place) => schema.fields.format === "binary" && says(schema).sort().join() === "format,type";
  const isBlank = (schema: Place) => schema.value !== false && says(schema).length === 0;
  return (isBinary(before) && isBlank(after)) || (isBlank(before) && isBinary(after));
}
