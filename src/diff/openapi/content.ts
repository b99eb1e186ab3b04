import type { Place } from "../document/place.js";
import { quote } from "../report/wording.js";
import { type Both, both } from "../sides.js";
import { compareEncodings } from "./encodings.js";
import { member, type Scope } from "./scope.js";

/** Compares two maps of media types. */
export function compareContent(content: Both<Place>, subject: string, scope: Scope): void {
  const resolved = scope.resolve(content);
  if (!resolved) return;
  const types = both(resolved, (map) => new Map(map.members().map((media) => [normalise(media.key), media])));
  const successors = new Set<Place>();
  for (const [type, before] of types.before) {
    const after = covering(type, types.after);
    if (after) compareMedia({ before, after }, subject, scope);
    // A reader that was ready for a whole range is ready for a part of it.
    const isNarrowed = () => [...types.after.keys()].some((other) => covering(other, types.before) === before);
    if (after && normalise(after.key) === type) successors.add(after);
    if (after || (!scope.isSent && isNarrowed())) continue;
    const message = () => `the media type ${quote(before.key)} was removed from ${subject}`;
    scope.report({ code: "media-type-removed", at: before, message, before: before.key });
  }
  for (const [type, after] of types.after) {
    if (successors.has(after)) continue;
    const message = () => `the media type ${quote(after.key)} was added to ${subject}`;
    scope.report({ code: "media-type-added", at: after, message, after: after.key });
    const before = covering(type, types.before);
    if (before) compareMedia({ before, after }, subject, scope);
  }
}

function compareMedia(starts: Both<Place>, subject: string, scope: Scope): void {
  const media = scope.resolve(starts);
  if (!media) return;
  scope.compareAnnotations(media, subject, ["description", "example", "examples"]);
  for (const keyword of ["schema", "itemSchema"]) {
    const schemas = member(media, keyword);
    if (starts.after.key.includes("json") || !isSameUpload(schemas)) scope.compareSchemas(schemas);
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

/** Case, spaces, the order of parameters and a UTF-8 charset make no other media type. */
function normalise(mediaType: string): string {
  const [essence, ...parameters] = mediaType.toLowerCase().replace(/[\s"]/g, "").split(";");
  return [essence, ...parameters.filter((parameter) => !/^(charset=utf-?8)?$/.test(parameter)).sort()].join(";");
}

/** The most specific entry that applies to a media type. */
function covering(type: string, entries: Map<string, Place>): Place | undefined {
  const essence = type.replace(/;.*/s, "");
  const suffixed = essence.replace(/\/[^+]*\+/, "/*+");
  const ranges = [type, essence, suffixed, essence.replace(/\/.*/s, "/*"), "*/*"];
  return ranges.map((range) => entries.get(range)).find(Boolean);
}
