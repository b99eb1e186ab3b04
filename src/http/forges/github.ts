import { verify } from "@octokit/webhooks-methods";
import { z } from "zod";
import type { AboutPullRequest, ForgeFact } from "../../db/schema/index.js";
import * as field from "./provider.js";

const repository = z.object({ full_name: field.name });
const user = z.object({ login: field.optionalName }).nullish();

export const pullRequestEvent = z.object({
  action: z.string(),
  sender: user,
  repository: repository.extend({ default_branch: z.string() }),
  pull_request: z.object({
    number: field.number,
    html_url: field.address,
    title: field.optionalName,
    // `repo` is null once a fork has been deleted.
    head: z.object({ ref: field.name, label: field.optionalName, sha: field.hash, repo: repository.nullish() }),
    base: z.object({ ref: z.string() }),
    merged: z.boolean().nullish(),
    merge_commit_sha: field.optionalHash,
    updated_at: field.time,
    closed_at: field.time,
  }),
});

export function aboutPullRequest({ repository, pull_request }: z.output<typeof pullRequestEvent>): AboutPullRequest {
  const { number, html_url: url, title, head, updated_at: at } = pull_request;
  return {
    repository: repository.full_name,
    number,
    url,
    title,
    commit: head.sha,
    at,
    // Gitea names a deleted branch only in `label`.
    branch: head.ref.startsWith("refs/pull/") ? (head.label ?? head.ref) : head.ref,
    isFromFork: head.repo?.full_name !== repository.full_name,
  };
}

export function readPullRequest(payload: unknown): ForgeFact | undefined {
  const event = pullRequestEvent.parse(payload);
  const { merged, merge_commit_sha, base, closed_at } = event.pull_request;
  const about = aboutPullRequest(event);
  if (/^(opened|reopened|synchronized?)$/.test(event.action)) return { ...about, kind: "opened" };
  if (event.action !== "closed") return undefined;
  const at = closed_at ?? about.at;
  if (!merged) return { ...about, at, kind: "closed", by: event.sender?.login };
  if (base.ref !== event.repository.default_branch) return { ...about, kind: "opened" };
  return { ...about, at, kind: "merged", mergeCommit: merge_commit_sha || about.commit };
}

const reviewEvent = pullRequestEvent.extend({
  review: z.object({
    state: z.string(),
    body: field.words,
    commit_id: field.optionalHash,
    submitted_at: field.time,
    user,
  }),
});

function readReview(payload: unknown): ForgeFact | undefined {
  const { review, ...event } = reviewEvent.parse(payload);
  if (event.action !== "submitted" || review.state.toLowerCase() !== "changes_requested") return undefined;
  const about = aboutPullRequest(event);
  return {
    ...about,
    kind: "changes_requested",
    by: (review.user ?? event.sender)?.login,
    words: review.body,
    commit: review.commit_id || about.commit,
    at: review.submitted_at ?? about.at,
  };
}

const ended = z.object({ head_sha: field.hash, conclusion: z.string().nullish() });

const checkRunEvent = z.object({
  action: z.string(),
  repository,
  check_run: ended.extend({
    name: field.name,
    html_url: field.optionalAddress,
    completed_at: field.time,
    output: z.object({ title: field.words, summary: field.words, text: field.words }).nullish(),
  }),
});

function readCheckRun(payload: unknown): ForgeFact | undefined {
  const { action, repository, check_run: run } = checkRunEvent.parse(payload);
  const passed = field.passedIf(run.conclusion);
  if (action !== "completed" || passed === undefined) return undefined;
  return {
    kind: "check",
    repository: repository.full_name,
    commit: run.head_sha,
    name: run.name,
    passed,
    url: run.html_url,
    at: run.completed_at,
    output: field.paragraphs(run.output?.title, run.output?.summary, run.output?.text),
  };
}

const checkSuiteEvent = z.object({
  action: z.string(),
  repository,
  check_suite: ended.extend({ app: z.object({ name: field.optionalName }).nullish(), updated_at: field.time }),
});

function readCheckSuite(payload: unknown): ForgeFact | undefined {
  const { action, repository, check_suite: suite } = checkSuiteEvent.parse(payload);
  const passed = field.passedIf(suite.conclusion);
  const name = suite.app?.name ?? "Checks";
  if (action !== "completed" || passed === undefined) return undefined;
  return {
    kind: "check",
    repository: repository.full_name,
    commit: suite.head_sha,
    name,
    passed,
    at: suite.updated_at,
  };
}

const statusEvent = z.object({
  repository,
  sha: field.hash,
  state: z.string(),
  context: field.optionalName,
  description: field.words,
  target_url: field.optionalAddress,
  created_at: field.time,
});

export function readStatus(payload: unknown): ForgeFact | undefined {
  const { repository, sha, state, context = "Status", ...status } = statusEvent.parse(payload);
  const passed = field.passedIf(state);
  if (passed === undefined) return undefined;
  return {
    kind: "check",
    repository: repository.full_name,
    commit: sha,
    name: context,
    passed,
    output: status.description,
    url: status.target_url,
    at: status.created_at,
  };
}

export async function hasSignature(secret: string, signature: string | undefined, body: Buffer): Promise<boolean> {
  return Boolean(signature) && body.length > 0 && verify(secret, body.toString(), String(signature));
}

export const github: field.Provider = {
  signatureHeaders: ["x-hub-signature-256"],
  eventHeader: "x-github-event",
  idHeaders: ["x-github-delivery"],
  isSigned: (secret, headers, body) => hasSignature(secret, headers["x-hub-signature-256"], body),
  events: {
    pull_request: readPullRequest,
    pull_request_review: readReview,
    check_run: readCheckRun,
    check_suite: readCheckSuite,
    status: readStatus,
  },
};
