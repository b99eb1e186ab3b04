import { DocumentError } from "../document-error.js";
import type { JsonObject } from "../json.js";

export const MAX_BYTES = 32 * 1024 * 1024;
export const MAX_DEPTH = 500;

export function tooDeep(file?: string): DocumentError {
  const reason = `It is nested more than ${MAX_DEPTH} levels deep, or contains itself. Use $ref for the inner parts.`;
  return new DocumentError("limit_exceeded", reason, { file });
}

export function tooLarge(file?: string): DocumentError {
  const reason = "It is larger than the limit of 32 MiB. Split it into files joined by $ref.";
  return new DocumentError("limit_exceeded", reason, { file });
}

export function checkDepth(value: unknown, file?: string, depth = 1): void {
  if (typeof value !== "object" || value === null) return;
  if (depth > MAX_DEPTH) throw tooDeep(file);
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      if (typeof value[index] === "object") checkDepth(value[index], file, depth + 1);
    }
    return;
  }
  for (const key in value) {
    const member = (value as JsonObject)[key];
    if (typeof member === "object") checkDepth(member, file, depth + 1);
  }
}

/** Checks the size and depth that a document has with its aliases written out, visiting each anchor only once. */
export function checkExpansion(document: unknown, file?: string): void {
  const measured = new Map<object, { size: number; height: number }>();

  function measure(value: unknown, depth: number): { size: number; height: number } {
    if (typeof value !== "object" || value === null) return { size: String(value).length + 1, height: 0 };
    let extent = measured.get(value);
    if (depth + (extent?.height ?? 1) > MAX_DEPTH) throw tooDeep(file);
    if (extent) return extent;
    extent = { size: 2, height: 1 };
    for (const [key, member] of Object.entries(value)) {
      const inner = measure(member, depth + 1);
      extent.size += inner.size + (Array.isArray(value) ? 0 : key.length);
      extent.height = Math.max(extent.height, inner.height + 1);
    }
    if (extent.size > MAX_BYTES) throw aliasesTooLarge(file);
    measured.set(value, extent);
    return extent;
  }

  measure(document, 0);
}

export function aliasesTooLarge(file?: string): DocumentError {
  const reason = "Its YAML aliases expand beyond the limit of 32 MiB. Use $ref for the repeated parts.";
  return new DocumentError("limit_exceeded", reason, { file });
}
