import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

/** Where TEST_DATABASE_URL names a cluster, these run on it: they rest on notifications, locks and leases. */
const ON_POSTGRES = process.env.TEST_DATABASE_URL
  ? ["live", "needs-you", "decisions"].map((name) => `test/browser/${name}.test.ts`)
  : [];

const on = (name: "embedded" | "postgres", include: string[], exclude: string[] = []) => ({
  test: {
    name,
    include,
    exclude,
    globalSetup: `test/harness/setup-${name}.ts`,
    root: fileURLToPath(new URL("../..", import.meta.url)),
    testTimeout: 240_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000, interval: 100 } },
    isolate: false,
  },
});

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [on("embedded", ["test/browser/*.test.ts"], ON_POSTGRES), on("postgres", ON_POSTGRES)],
  },
});
