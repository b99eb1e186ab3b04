import { createRequire } from "node:module";

// Each is loaded at first use: most comparisons need none of them, and `specyard diff` pays for every import.
const require = createRequire(import.meta.url);

function lazy<Library>(name: string): () => Library {
  let library: Library | undefined;
  return () => (library ??= require(name) as Library);
}

export const yamlParser = lazy<typeof import("js-yaml")>("js-yaml");
export const jsonScanner = lazy<typeof import("jsonc-parser")>("jsonc-parser");
export const automata = lazy<typeof import("refa")>("refa");
export const validator = lazy<typeof import("@cfworker/json-schema")>("@cfworker/json-schema");
