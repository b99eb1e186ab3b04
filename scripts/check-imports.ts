// Holds the imports in src/ to one direction. Biome checks that there is no cycle.
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";

/** What all layers but the engine and the board may use. */
const BASE = "base";
const DIFF_TOOLS = ["tools/core", "tools/diff", "comparison", "diff", BASE];

/** What each layer may import beside itself. A file belongs to the first layer that its path starts with. */
const MAY_IMPORT: Record<string, string[]> = {
  diff: [],
  board: [],
  client: [BASE],
  runner: ["client", BASE],
  db: [BASE],
  comparison: ["diff", BASE],
  domain: ["db", "comparison", "diff", BASE],
  "tools/core": [BASE],
  "tools/diff": DIFF_TOOLS,
  "cli/repository-file": ["diff"],
  "specdiff-mcp": ["cli/repository-file", ...DIFF_TOOLS],
  tools: ["domain", ...DIFF_TOOLS],
  jobs: ["domain", "db", BASE],
  http: ["tools", "jobs", "domain", "db", ...DIFF_TOOLS],
  cli: ["cli/repository-file", "client", "runner", "http", "tools", "domain", ...DIFF_TOOLS],
  [BASE]: [],
};

/** They use the server through its API, and may import its types. */
const CLIENTS = ["board", "client", "runner"];

/** The folders of `domain`, lowest first. Each may import only those before it. */
const DOMAIN = [
  "core",
  "events",
  "projects",
  "oauth",
  "webhooks",
  "specifications",
  "tickets",
  "workspace",
  "graph",
  "lifecycle",
  "contracts",
  "merge",
  "forges",
  "planning",
  "work",
  "documents",
  "backlog",
  "review",
  "feedback",
  "reports",
  "transfer",
];

/** A write to a ticket, a dependency or a session, by the query builder or in SQL. */
const CHANGES_A_TICKET =
  /\.(insert|update|delete)\((tickets|dependencies|workSessions)\)|\bupdate (tickets|work_sessions)\b/;

const IMPORT = /(?:^(?:import|export)( type)?\b[^;"]*?from |\bimport\(|^import )"([^"]+)"/gm;
const OUTSIDE_WORLD = /^(node:)?(fs|net|https?|child_process|timers|perf_hooks)\b/;

function layerOf(file: string): string {
  return (
    Object.keys(MAY_IMPORT).find((layer) => file.startsWith(`${layer}/`) || file.replace(/\.[jt]s$/, "") === layer) ??
    BASE
  );
}

function domainProblemsIn(file: string, source: string): string[] {
  const folderOf = (path: string): string | undefined => /^domain\/([^/]+)/.exec(path)?.[1];
  const folder = folderOf(file);
  const problems =
    folder !== "lifecycle" && CHANGES_A_TICKET.test(source) ? ["only domain/lifecycle changes a ticket"] : [];
  if (folder === undefined) return problems;
  if (!DOMAIN.includes(folder)) return [`give domain/${folder} its place in scripts/check-imports.ts`];
  for (const [, , target = ""] of source.matchAll(IMPORT)) {
    const imported = folderOf(posix.join(posix.dirname(file), target)) ?? "";
    if (DOMAIN.indexOf(imported) > DOMAIN.indexOf(folder))
      problems.push(`${folder} stands below ${imported} (${target})`);
  }
  return problems;
}

function problemsIn(file: string): string[] {
  const source = readFileSync(`src/${file}`, "utf8");
  return [
    ...layerProblemsIn(file, source),
    ...domainProblemsIn(file, source).map((problem) => `src/${file}: ${problem}`),
  ];
}

function layerProblemsIn(file: string, source: string): string[] {
  const layer = layerOf(file);
  return [...source.matchAll(IMPORT)].flatMap(([, onlyTypes, target = ""]) => {
    if (layer === "diff" && OUTSIDE_WORLD.test(target)) return `src/${file}: the engine is pure, and imports ${target}`;
    if (!target.startsWith(".") || (CLIENTS.includes(layer) && onlyTypes)) return [];
    const imported = layerOf(posix.join(posix.dirname(file), target));
    return imported === layer || MAY_IMPORT[layer]?.includes(imported)
      ? []
      : `src/${file}: ${layer} may not import ${imported} (${target})`;
  });
}

const files = readdirSync("src", { recursive: true, encoding: "utf8" })
  .map((file) => file.replaceAll("\\", "/"))
  .filter((file) => /\.tsx?$/.test(file) && !/\.test\.tsx?$/.test(file));
const problems = files.flatMap(problemsIn);
console.log(problems.join("\n") || `The imports of ${files.length} files run one way.`);
process.exitCode = problems.length > 0 ? 1 : 0;
