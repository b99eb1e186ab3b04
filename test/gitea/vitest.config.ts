import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

/** The tests that need `gitea` or `actionlint` on the PATH. */
export default defineConfig({
  test: {
    root: fileURLToPath(new URL("../..", import.meta.url)),
    include: ["test/gitea/*.test.ts"],
    globalSetup: "test/harness/setup-embedded.ts",
    testTimeout: 240_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 200 } },
    maxWorkers: 2,
    isolate: false,
  },
});
