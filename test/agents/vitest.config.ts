import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

/** The tests that need `claude`, `codex` and `gemini` on the PATH. */
export default defineConfig({
  test: {
    root: fileURLToPath(new URL("../..", import.meta.url)),
    include: ["test/agents/*.test.ts"],
    globalSetup: "test/harness/setup-embedded.ts",
    testTimeout: 240_000,
    hookTimeout: 120_000,
  },
});
