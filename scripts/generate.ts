// Writes the API descriptions and the references from the registries: npm run generate
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { generatedFiles } from "./generate/files.js";

const files = await generatedFiles();
rmSync("api", { recursive: true, force: true });
for (const [path, content] of files) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}
console.log(`Wrote ${files.size} files to api/ and docs/reference/.`);
