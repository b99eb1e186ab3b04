import { mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Git } from "../../src/base/git.js";
import { scratchFolder } from "./storage.js";

/** No setting of whoever runs the tests applies. */
const ENVIRONMENT = {
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "Test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "Test",
  GIT_COMMITTER_EMAIL: "test@example.com",
};

function repositoryIn(folder) {
  const run = (args, env = {}) => new Git(folder).run(args, { env: { ...ENVIRONMENT, ...env } });
  const git = (...args) => run(args);
  /** A file that is null is deleted. */
  async function write(files) {
    for (const [path, content] of Object.entries(files)) {
      await mkdir(dirname(join(folder, path)), { recursive: true });
      await (content === null ? rm(join(folder, path)) : writeFile(join(folder, path), content));
    }
  }
  /** Gives the new commit's hash. */
  async function commit(files, message = "Change", env = {}) {
    await write(files);
    await git("add", "--all");
    await run(["commit", "--allow-empty", "--message", message], env);
    return git("rev-parse", "HEAD");
  }
  return {
    folder,
    git,
    write,
    commit,
    /** Commits on a branch, which starts here if it is new, and goes back to main. */
    async commitOn(branch, files, message?) {
      await git("switch", ...((await git("branch", "--list", branch)) ? [] : ["--create"]), branch);
      const hash = await commit(files, message);
      await git("switch", "main");
      return hash;
    },
    async squash(branch, message = "Squashed") {
      await git("merge", "--squash", branch);
      return commit({}, message);
    },
    async clone(...options) {
      const copy = repositoryIn(await scratchFolder());
      await copy.git("clone", ...options, `file://${folder}`, ".");
      return copy;
    },
  };
}

/** A real git repository, with these files in the first commit of main. */
export async function newRepository(files = {}, env = {}) {
  const repository = repositoryIn(await scratchFolder());
  await repository.git("init", "--initial-branch", "main");
  await repository.commit(files, "Start", env);
  return repository;
}
