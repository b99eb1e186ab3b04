import { gzipSync } from "node:zlib";
import { BULKY_BYTES } from "../../base/bulky.js";
import { Refusal } from "../../base/errors.js";
import { followPointer } from "../../base/json-pointer.js";
import { quoted, someOf } from "../../base/text.js";

/** A large part travels as gzipped JSON, since the server's thread would have to build each of its values. */
export type Extracted = { value: unknown } | { gzip: Uint8Array };

export function extracted(value: unknown): Extracted {
  const json = JSON.stringify(value);
  return json.length > BULKY_BYTES ? { gzip: gzipSync(json, { level: 1 }) } : { value };
}

export function readPointer(document: unknown, pointer: string): unknown {
  const { value, missing } = followPointer(document, pointer);
  if (missing === undefined) return value;
  const keys = typeof value === "object" && value !== null ? Object.keys(value) : [];
  throw new Refusal(
    "not_found",
    `The pointer stops at ${quoted(missing)}. The keys there are: ${someOf(keys.map(quoted), 30) || "none"}. ` +
      'Inside a key, write "/" as ~1.',
  );
}
