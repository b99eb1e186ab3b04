// The last step of `npm run build:diff`: compiles the bundle that load.ts runs.
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { COMPILED, compileBundle } from "./load.js";

// Another Node's compiled code is that of an earlier bundle, and V8 checks only the length of the source.
const folder = new URL(".", import.meta.url);
for (const name of readdirSync(folder)) if (name.startsWith("bundle.cjs.")) rmSync(new URL(name, folder));

// V8 would compile each function only at its first call. It accepts stored code only under the flags that stored it.
setFlagsFromString("--no-lazy");
const script = compileBundle();
setFlagsFromString("--lazy");
writeFileSync(COMPILED, script.createCachedData());
