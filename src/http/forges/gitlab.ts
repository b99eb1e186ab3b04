import { createHmac, timingSafeEqual } from "node:crypto";
import { z } from "zod";
import { sha256 } from "../../base/ids.js";
import type { ForgeFact } from "../../db/schema/index.js";
import * as field from "./provider.js";

const project = z.object({ path_with_namespace: field.name, default_branch: z.string().nullish() });

const reviewers = z.array(z.object({ username: field.optionalName, state: z.string().nullish() }));

/** Before and after. GitLab documents this change as a pair, and its others by name. */
const reviewersChange = z.union([
  z.tuple([reviewers, reviewers]),
  z.object({ previous: reviewers, current: reviewers }).transform(({ previous, current }) => [previous, current]),
]);

const mergeRequestEvent = z.object({
  project,
  user: z.object({ username: field.optionalName }).nullish(),
  changes: z.object({ reviewers: reviewersChange.optional().catch(undefined) }).nullish(),
  object_attributes: z.object({
    action: z.string().nullish(),
    iid: field.number,
    url: field.address,
    title: field.optionalName,
    source_branch: field.name,
    target_branch: z.string(),
    source_project_id: z.number().nullish(),
    target_project_id: z.number().nullish(),
    merge_commit_sha: field.optionalHash,
    squash_commit_sha: field.optionalHash,
    last_commit: z.object({ id: field.hash }).nullish(),
    /** Set where an update brought new commits. */
    oldrev: z.string().nullish(),
    updated_at: field.time,
  }),
});

function readMergeRequest(payload: unknown): ForgeFact | undefined {
  const { project, user, changes, object_attributes: request } = mergeRequestEvent.parse(payload);
  if (!request.last_commit) return undefined;
  const { action, url, title } = request;
  const by = user?.username;
  const about = {
    repository: project.path_with_namespace,
    number: request.iid,
    url,
    title,
    at: request.updated_at,
    branch: request.source_branch,
    commit: request.last_commit.id,
    isFromFork: request.source_project_id !== request.target_project_id,
  };
  if (action === "close") return { ...about, kind: "closed", by };
  if (action === "merge" && request.target_branch === project.default_branch) {
    // A fast-forward makes no commit.
    const mergeCommit = request.merge_commit_sha || request.squash_commit_sha || about.commit;
    return { ...about, kind: "merged", mergeCommit };
  }
  const [before, after] = (changes?.reviewers ?? []).map((all) =>
    all.flatMap(({ username, state }) => (state === "requested_changes" ? [username] : [])),
  );
  const objector = after?.find((username) => !before?.includes(username));
  if (objector !== undefined) return { ...about, kind: "changes_requested", by: objector };
  return /^(open|reopen|merge)$/.test(action ?? "") || request.oldrev ? { ...about, kind: "opened" } : undefined;
}

const job = z.object({
  name: field.name,
  status: z.string(),
  failure_reason: field.optionalName,
  allow_failure: z.boolean().nullish(),
});

const pipelineEvent = z.object({
  project,
  builds: z.array(job).nullish(),
  object_attributes: z.object({
    sha: field.hash,
    status: z.string(),
    source: z.string().nullish(),
    url: field.optionalAddress,
    finished_at: field.time,
  }),
});

function readPipeline(payload: unknown): ForgeFact | undefined {
  const { project, builds, object_attributes: pipeline } = pipelineEvent.parse(payload);
  const passed = field.passedIf(pipeline.status);
  // A child pipeline's parent decides whether its failure counts.
  if (passed === undefined || pipeline.source === "parent_pipeline") return undefined;
  const failures = (builds ?? [])
    .filter(({ status, allow_failure }) => status === "failed" && !allow_failure)
    .map(({ name, failure_reason }) => `The job ${name} failed${failure_reason ? ` (${failure_reason})` : ""}.`);
  return {
    kind: "check",
    repository: project.path_with_namespace,
    commit: pipeline.sha,
    name: "pipeline",
    passed,
    output: field.paragraphs(failures.join("\n")),
    url: pipeline.url,
    at: pipeline.finished_at,
  };
}

const isSame = (one: string, other: string): boolean =>
  timingSafeEqual(Buffer.from(sha256(one)), Buffer.from(sha256(other)));

/** The secret itself as a token, or a Standard Webhooks signature by it. A repeat does nothing, so age is no matter. */
async function isSigned(secret: string, headers: field.Headers, body: Buffer): Promise<boolean> {
  if (isSame(headers["x-gitlab-token"] ?? "", secret)) return true;
  const signature = createHmac("sha256", Buffer.from(secret.replace(/^whsec_/, ""), "base64"))
    .update(`${headers["webhook-id"]}.${headers["webhook-timestamp"]}.`)
    .update(body)
    .digest("base64");
  return (headers["webhook-signature"] ?? "").split(" ").some((given) => isSame(given, `v1,${signature}`));
}

export const gitlab: field.Provider = {
  signatureHeaders: ["x-gitlab-token", "webhook-signature"],
  eventHeader: "x-gitlab-event",
  idHeaders: ["idempotency-key", "webhook-id", "x-gitlab-event-uuid"],
  isSigned,
  events: { "Merge Request Hook": readMergeRequest, "Pipeline Hook": readPipeline },
};
