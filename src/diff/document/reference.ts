import { posix } from "node:path";

/** A reference's text, cut at its "#". */
export function splitReference(reference: string): { address: string; fragment: string } {
  const hash = reference.indexOf("#");
  if (hash < 0) return { address: reference, fragment: "" };
  return { address: reference.slice(0, hash), fragment: percentDecoded(reference.slice(hash + 1)) };
}

/** The workspace path that an address in the file `from` names; undefined if it is remote, absolute or outside. */
export function workspacePath(address: string, from: string, self?: unknown): string | undefined {
  // The files beside one that has a `$self` are taken to be published beside it.
  const folder = typeof self === "string" ? URL.parse(".", self)?.href : undefined;
  const relative = percentDecoded(folder && address.startsWith(folder) ? address.slice(folder.length) : address);
  if (relative === "" || /^[a-z][a-z0-9+.-]*:|^\/|[\\\0]/i.test(relative)) return undefined;
  const path = posix.join(posix.dirname(from), relative);
  return path === "." || path === ".." || path.startsWith("../") || path.endsWith("/") ? undefined : path;
}

export function pointerKeys(pointer: string): string[] {
  const keys = pointer.split("/").slice(1);
  return pointer.includes("~") ? keys.map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~")) : keys;
}

export function escapeKey(key: string): string {
  return key.replaceAll("~", "~0").replaceAll("/", "~1");
}

/** People write a bare "%" in names, which then stands for itself. */
function percentDecoded(text: string): string {
  return text.replace(/(%[0-9a-f]{2})+/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());
}
