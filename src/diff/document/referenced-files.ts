import { isObject } from "../json.js";
import { splitReference, workspacePath } from "./reference.js";

export const REFERENCE_KEYWORDS = ["$ref", "$dynamicRef", "$recursiveRef"] as const;

/** Every workspace path that `compare` could read because of this document, which is the file at `path`. */
export function referencedFiles(document: unknown, path: string): string[] {
  const references = new Set<unknown>();
  // A set visits what is added during the loop, and each YAML anchor once.
  const pending = new Set([document]);
  for (const value of pending) {
    if (typeof value !== "object" || value === null) continue;
    for (const member of Object.values(value)) if (typeof member === "object") pending.add(member);
    if (!isObject(value)) continue;
    for (const keyword of REFERENCE_KEYWORDS) references.add(value[keyword]);
    if (!isObject(value.discriminator)) continue;
    for (const target of discriminatorTargets(value.discriminator).values()) references.add(target);
  }
  const self = isObject(document) ? document.$self : undefined;
  const paths = [...references].map((reference) =>
    typeof reference === "string" ? workspacePath(splitReference(reference).address, path, self) : undefined,
  );
  return [...new Set(paths)].filter((found): found is string => found !== undefined && found !== path).sort();
}

/** The reference that each value of a discriminator selects. A bare name means a schema of the components. */
export function discriminatorTargets({ mapping, defaultMapping }: Record<string, unknown>): Map<string, string> {
  const targets = new Map<string, string>();
  for (const [value, target] of [...Object.entries(isObject(mapping) ? mapping : {}), ["*", defaultMapping] as const]) {
    if (typeof target !== "string") continue;
    targets.set(value, /[#/]|\.(json|ya?ml)$/i.test(target) ? target : `#/components/schemas/${target}`);
  }
  return targets;
}
