import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Installs a package outside the project, once, and returns its folder. */
export function installed(name: string, version: string): string {
  const prefix = join(tmpdir(), "specyard-bench", `${name.replace("/", "+")}@${version}`);
  if (!existsSync(join(prefix, "installed"))) {
    console.error(`Installing ${name} ${version} in ${prefix}`);
    mkdirSync(prefix, { recursive: true });
    const flags = ["--prefix", prefix, "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
    execFileSync("npm", ["install", ...flags, `${name}@${version}`], { cwd: prefix });
    writeFileSync(join(prefix, "installed"), "");
  }
  return join(prefix, "node_modules", name);
}
