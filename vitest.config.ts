import { defineConfig } from "vitest/config";

const timeouts = { testTimeout: 120_000, hookTimeout: 120_000 };

/** These make no query that the other files do not, so they run on one database only. */
const SAME_ON_BOTH = [
  "api",
  "cli-connect",
  "cli-diff",
  "cli-repository",
  "conformance",
  "find-merge",
  "github-payloads",
].map((name) => `test/${name}.test.ts`);

/** Each test file starts its own server, so files can share a worker's loaded modules. */
const system = (name: "embedded" | "postgres", include: string[], exclude: string[] = []) => ({
  test: { ...timeouts, name, include, exclude, globalSetup: `test/harness/setup-${name}.ts`, isolate: false },
});

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      { test: { ...timeouts, name: "unit", include: ["src/**/*.test.ts"], isolate: false } },
      system("embedded", ["test/*.test.ts", "test/embedded/*.test.ts"]),
      system("postgres", ["test/*.test.ts", "test/postgres/*.test.ts"], SAME_ON_BOTH),
    ],
  },
});
