import { defineConfig } from "vite";
import { compression } from "vite-plugin-compression2";

export default defineConfig({
  build: {
    outDir: "../../dist/board",
    emptyOutDir: true,
    // Libraries say "use client" for server components, of which the board has none.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
  plugins: [compression({ algorithms: ["gzip", "brotliCompress"] })],
});
