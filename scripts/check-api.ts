// Fails when a generated file is stale, or when the API breaks its callers: npm run check:api [-- <git-ref>...]
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { breaksIn } from "./api-breaks.js";
import { generatedFiles } from "./generate/files.js";

const git = (...args: string[]): string => execFileSync("git", args, { encoding: "utf8", maxBuffer: 64 << 20 });
const isCommit = (ref: string): boolean => spawnSync("git", ["rev-parse", "--verify", `${ref}^{commit}`]).status === 0;
const onDisk = (path: string): string | undefined =>
  existsSync(path) ? readFileSync(path, "utf8").replaceAll("\r\n", "\n") : undefined;

const files = await generatedFiles();
const toolFiles = existsSync("api/tools") ? readdirSync("api/tools").map((name) => `api/tools/${name}`) : [];
const problems = [...new Set([...files.keys(), ...toolFiles])]
  .filter((path) => onDisk(path) !== files.get(path))
  .map((path) => `${path} is stale. Run npm run generate.`);

/** The commit of each release. A shallow clone has none of them, and fails here rather than check less. */
const RELEASES = ["a611f38"];

// Also HEAD for a change that is not committed yet, and the commit before for one that is.
const asked = process.argv.slice(2);
for (const ref of asked.length > 0 ? asked : [...RELEASES, ...["HEAD", "HEAD~1"].filter(isCommit)]) {
  const paths = git("ls-tree", "-r", "--name-only", ref, "--", "api").split("\n").filter(Boolean);
  for (const path of paths) {
    const breaks = breaksIn(path, git("show", `${ref}:./${path}`), files.get(path));
    problems.push(...breaks.map((text) => `${path} breaks callers of ${ref}. ${text}`));
  }
  console.log(
    paths.length > 0 ? `Compared ${paths.length} files of api/ with ${ref}.` : `${ref} has no api/ to compare with.`,
  );
}

for (const problem of problems) console.error(problem);
if (problems.length > 0) process.exitCode = 1;
else console.log(`All ${files.size} generated files are current.`);
