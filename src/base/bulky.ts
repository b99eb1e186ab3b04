import { pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { MIB } from "./limits.js";

/** Past this, handling a value whole would hold up the event loop, which every project shares. */
export const BULKY_BYTES = MIB;

/** A field of a result that is too large to hold as a value. It stays compressed until a door sends or cuts it. */
export class Bulky {
  constructor(
    /** Whether its bytes are a text, or the JSON of any value. */
    readonly kind: "text" | "json",
    readonly gzip: () => AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
    /** How much memory it holds while it waits to be sent. */
    readonly heldBytes = 0,
  ) {}

  bytes(): Readable {
    // An error reaches the reader through the last stream.
    return pipeline(this.gzip(), createGunzip({ chunkSize: 64 * 1024 }), () => {});
  }
}

/** The name and value of a result's bulky field. A result has at most one, at its top. */
export function bulkyFieldOf(result: unknown): [string, Bulky] | undefined {
  if (typeof result !== "object" || result === null || Array.isArray(result)) return undefined;
  return Object.entries(result).find((entry): entry is [string, Bulky] => entry[1] instanceof Bulky);
}
