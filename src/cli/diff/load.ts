// Loading and compiling a hundred modules takes longer than most comparisons. So the build joins run.ts and all that it
// imports into one file, and stores what V8 compiles from it. Node 20 has no `module.enableCompileCache`.
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { Script } from "node:vm";

const require = createRequire(import.meta.url);
// An import of node:fs would also load its promises and streams.
const { existsSync, readFileSync } = process.getBuiltinModule("node:fs");

const BUNDLE = fileURLToPath(new URL("bundle.cjs", import.meta.url));

/** Compiled code suits only the Node that made it. Any other finds no such file, and compiles the bundle itself. */
export const COMPILED = `${BUNDLE}.${process.version}-${process.platform}-${process.arch}`;

export function compileBundle(cachedData?: Buffer): Script {
  const source = `(function (module, require, bundlePath) {${readFileSync(BUNDLE, "utf8")}\n})`;
  return new Script(source, { filename: BUNDLE, cachedData });
}

export function loadDiff(): typeof import("./run.js") {
  const module = { exports: {} as typeof import("./run.js") };
  const compiled = existsSync(COMPILED) ? readFileSync(COMPILED) : undefined;
  compileBundle(compiled).runInThisContext()(module, require, BUNDLE);
  return module.exports;
}
