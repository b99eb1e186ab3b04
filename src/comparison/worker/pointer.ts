import { Refusal } from "../../base/errors.js";
import { followPointer } from "../../base/json-pointer.js";
import { quoted, someOf } from "../../base/text.js";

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
