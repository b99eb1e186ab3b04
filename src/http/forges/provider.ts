// What the forges' deliveries have in common.
import { z } from "zod";
import { LIMITS } from "../../base/limits.js";
import { shortened, storable } from "../../base/text.js";
import type { ForgeFact } from "../../db/schema/index.js";

/** Of a reviewer's words, or of a check's output. */
const TEXT_KEPT = 8000;

export type Headers = Record<string, string | undefined>;

export interface Provider {
  /** A delivery has at least one of these headers. */
  signatureHeaders: string[];
  eventHeader: string;
  idHeaders: string[];
  isSigned(secret: string, headers: Headers, body: Buffer): Promise<boolean>;
  /** By the event's name. Each throws a ZodError for a payload of another form. */
  events: Record<string, (payload: unknown) => ForgeFact | undefined>;
}

const cut = (most: number) => (text: string) => storable(shortened(text, most));

export const name = z.string().min(1).transform(cut(LIMITS.titleCharacters));
export const optionalName = z
  .string()
  .nullish()
  .transform((text) => (text ? cut(LIMITS.titleCharacters)(text) : undefined));
export const words = z
  .string()
  .nullish()
  .transform((text) => (text?.trim() ? cut(TEXT_KEPT)(text.trim()) : undefined));
export const hash = z.string().regex(/^[0-9a-f]{7,64}$/i);
export const optionalHash = hash.or(z.literal("")).nullish();
export const number = z.int().min(1).max(999_999_999);

export const address = z
  .url({ protocol: /^https?$/ })
  .max(2000)
  .transform((url) => Object.assign(new URL(url), { username: "", password: "" }).href);
/** A check's link is whatever its author typed, and a bad one must not cost the result. */
export const optionalAddress = address.optional().catch(undefined);

export const time = z
  .string()
  .nullish()
  .transform((text) => (text && !Number.isNaN(Date.parse(text)) ? new Date(text).toISOString() : undefined));

/** Passed, failed, or undefined for a state that is neither: running, skipped or cancelled. */
export function passedIf(state: string | null | undefined): boolean | undefined {
  if (state === "success") return true;
  return ["failure", "failed", "error", "timed_out", "startup_failure"].includes(state ?? "") ? false : undefined;
}

export function paragraphs(...texts: (string | undefined)[]): string | undefined {
  return words.parse(texts.filter(Boolean).join("\n\n"));
}
