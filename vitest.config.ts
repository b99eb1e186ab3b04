import { defineConfig } from "vitest/config";

const timeouts = { testTimeout: 120_000, hookTimeout: 120_000 };

const files = (...names: string[]): string[] => names.map((name) => `test/${name}.test.ts`);

/** These test what the two databases do each in its own way: migrations, search, tenants, notifications, signals. */
const ON_BOTH = files("changes", "isolation", "queries", "service", "stored-data");

/** With those, the product's main paths, so that `npm test` is quick and needs only Node. The rest run on Postgres. */
const ON_EMBEDDED = files(
  "api",
  "backlog",
  "backlog-closing",
  "cli-connect",
  "cli-diff",
  "cli-repository",
  "conformance",
  "contracts",
  "merge-gate",
  "planning",
  "work",
  "workspace",
);

/** Each test file starts its own server, so files can share a worker's loaded modules. */
const system = (name: "embedded" | "postgres", include: string[], exclude: string[] = []) => ({
  test: { ...timeouts, name, include, exclude, globalSetup: `test/harness/setup-${name}.ts`, isolate: false },
});

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      { test: { ...timeouts, name: "unit", include: ["src/**/*.test.ts"], isolate: false } },
      system("embedded", [...ON_BOTH, ...ON_EMBEDDED, "test/embedded/*.test.ts"]),
      system("postgres", ["test/*.test.ts", "test/postgres/*.test.ts"], ON_EMBEDDED),
    ],
  },
});
