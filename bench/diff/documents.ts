import { execSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { dump } from "js-yaml";

/** The packages are too large to be dependencies, so they are installed here once. */
export const CACHE = join(tmpdir(), "specyard-bench-diff");

const PACKAGES = ["before@npm:@octokit/openapi@19.0.0", "after@npm:@octokit/openapi@20.0.0", "api-smart-diff@1.0.6"];
const SIDES = ["before", "after"];

interface Api {
  paths: Record<string, unknown>;
  components: Record<string, Record<string, unknown>>;
}

export function install(): void {
  if ([...SIDES, "api-smart-diff"].every((name) => existsSync(join(CACHE, "node_modules", name)))) return;
  mkdirSync(CACHE, { recursive: true });
  writeFileSync(join(CACHE, "package.json"), "{}");
  execSync(`npm install --ignore-scripts --no-audit --no-fund ${PACKAGES.join(" ")}`, { cwd: CACHE, stdio: "inherit" });
}

export const jsonPair = SIDES.map((side) => join(CACHE, "node_modules", side, "generated", "api.github.com.json"));

export function yamlPair(): string[] {
  return derive("yaml", (text) => dump(JSON.parse(text)));
}

/**
 * So many copies of the API's paths and components, each under names of its own. Examples, webhooks and white space are
 * left out, which keeps ten copies under the size limit.
 */
export function scaledPair(copies: number): string[] {
  return derive(`${copies}.json`, (text) => {
    const isKept = (key: string) => key !== "examples" && key !== "x-webhooks" && !/^webhooks?[-_]\w+-/.test(key);
    const lean = JSON.stringify(JSON.parse(text), (key, value) => (isKept(key) ? value : undefined));
    const scaled: Api = { ...JSON.parse(lean), paths: {}, components: {} };
    for (let copy = 0; copy < copies; copy++) {
      const { paths, components }: Api = JSON.parse(lean.replace(/#\/components\/[\w-]+\//g, `$&v${copy}-`));
      for (const [path, item] of Object.entries(paths)) scaled.paths[`/v${copy}${path}`] = item;
      for (const [kind, named] of Object.entries(components)) {
        const renamed = Object.entries(named).map(([name, component]) => [`v${copy}-${name}`, component]);
        scaled.components[kind] = { ...scaled.components[kind], ...Object.fromEntries(renamed) };
      }
    }
    return JSON.stringify(scaled);
  });
}

/** Unanchored choices are the patterns whose automata cost the most. */
export function patternPair(): string[] {
  const word = (number: number) => String.fromCharCode(65 + (number % 26), 97 + ((number * 7 + (number >> 4)) % 26));
  const pattern = (seed: number) => `(${Array.from({ length: 120 }, (_, index) => word(seed + index)).join("|")})`;
  return SIDES.map((side) => {
    const schemas = Array.from({ length: 200 }, (_, index) => ({
      type: "string",
      pattern: side === "after" ? pattern(index) : undefined,
    }));
    const file = join(CACHE, `${side}.patterns.json`);
    writeFileSync(file, JSON.stringify({ type: "object", properties: { ...schemas } }));
    return file;
  });
}

function derive(extension: string, convert: (text: string) => string): string[] {
  return jsonPair.map((source, index) => {
    const file = join(CACHE, `${SIDES[index]}.${extension}`);
    if (!existsSync(file)) writeFileSync(file, convert(readFileSync(source, "utf8")));
    return file;
  });
}
