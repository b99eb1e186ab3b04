import { Refusal } from "../../base/errors.js";
import { LIMITS, MIB } from "../../base/limits.js";

/** For a row that grows over many calls. One that is over the limit already may still shrink, or be finished. */
export function requireRoomIn(what: string, bytes: { before: number; after: number }): void {
  const limit = LIMITS.entityBytes;
  if (bytes.after <= Math.max(limit, bytes.before + MIB / 16)) return;
  throw new Refusal(
    "limit_exceeded",
    `A ${what} holds at most ${limit / MIB} MiB of text. Shorten it, or put long material in the repository and link to it.`,
    { limit },
  );
}
