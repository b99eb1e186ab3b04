import { basename, join } from "node:path";
import { Git } from "../../base/git.js";
import { someOf } from "../../base/text.js";
import { replaceFile } from "../files.js";
import type { Outcome } from "../output.js";
import { currentBranch, defaultBranch } from "../repository/branches.js";
import { repositoryFileOf } from "../repository/read-file.js";
import { parseRepositoryFile, REPOSITORY_FILE } from "../repository-file.js";
import { repositorySettings } from "../repository-settings.js";
import { GITLAB_JOBS, githubWorkflow } from "./ci-steps.js";
import { findDocuments } from "./find-documents.js";

const HOW_TO_SET_UP = [
  "These steps need specyard among the development dependencies, the variable SPECYARD_URL, and two secrets:",
  "  SPECYARD_READ_TOKEN  from specyard token create check --role read",
  "  SPECYARD_CI_TOKEN    from specyard token create sync --role ci. Keep it from all but the default branch.",
];

/** A file that is there keeps all that it says, and gets only the keys that it lacks. */
export async function init(): Promise<Outcome> {
  const git = await Git.around();
  const file = repositoryFileOf(git) ?? parseRepositoryFile(new Uint8Array(), REPOSITORY_FILE);
  const stated = repositorySettings(file);
  const found = await findDocuments(git);
  const repository = stated.repository ?? (await nameOf(git));
  const documents = stated.documents.length > 0 ? stated.documents : found.documents;
  const written = stated.repository === undefined || documents.length > stated.documents.length;
  if (written) {
    if (Object.keys(file.values).length === 0) file.document.contents = file.document.createNode({});
    if (stated.repository === undefined) file.document.set("repository", repository);
    if (stated.documents.length === 0) file.document.set("documents", file.document.createNode(documents));
    await replaceFile(join(git.folder, REPOSITORY_FILE), [file.document.toString({ lineWidth: 0 })]);
  }

  const github = githubWorkflow((await defaultBranch(git)) ?? (await currentBranch(git)) ?? "main");
  const unlisted = found.documents.filter((path) => !documents.includes(path));
  const listed = `the repository ${repository}, with ${someOf(documents) || "no API document"}`;
  const lines = [
    written ? `Wrote ${REPOSITORY_FILE}: ${listed}. Commit it.` : `${REPOSITORY_FILE} stays as it is: ${listed}.`,
    ...(unlisted.length > 0 ? [`Also found, and not listed: ${someOf(unlisted)}`] : []),
    ...found.unreadable.map((reason) => `Passed over: ${reason}`),
    "",
    ...HOW_TO_SET_UP,
    "",
    ...`# GitHub Actions: .github/workflows/specyard.yml\n${github}`.split("\n"),
    ...`# GitLab: .gitlab-ci.yml\n${GITLAB_JOBS}`.trimEnd().split("\n"),
  ];
  return { data: { written, repository, documents, unlisted, github, gitlab: GITLAB_JOBS }, lines };
}

/** The path in the remote's address, as its forge names the repository. Else the name of the folder. */
async function nameOf(git: Git): Promise<string> {
  const remotes = (await git.run(["remote"])).split("\n");
  const remote = remotes.includes("origin") ? "origin" : remotes[0];
  const address = remote ? await git.run(["config", "--get", `remote.${remote}.url`]) : git.folder;
  const [, onHost] = /^(?:(?!file:)[\w+]+:\/\/[^/]+\/|[^/:]{2,}:(?!\/\/)\/?)(.+)$/.exec(address) ?? [];
  return (onHost ?? basename(address)).replace(/(\.git)?\/*$/, "");
}
