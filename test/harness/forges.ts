// Deliveries as GitHub and GitLab document them, made from one description: {type, commit, …}.
import { createHmac, randomUUID } from "node:crypto";
import { http } from "./client.js";

export const MERGE = "c".repeat(40);

const DEFAULTS = {
  repository: "acme/pets",
  branch: "feat/a",
  base: "main",
  number: 7,
  title: "Pets",
  mergeCommit: MERGE,
  name: "npm test",
  at: "2026-03-01T09:00:00Z",
};

function pullRequestOnGithub({ type, repository, from = repository, number, commit, at, ...more }) {
  return {
    number,
    html_url: `https://github.com/${repository}/pull/${number}`,
    title: more.title,
    updated_at: at,
    head: { ref: more.branch, sha: commit, repo: { full_name: from } },
    base: { ref: more.base },
    ...(type !== "changes" && { merged: type === "merged" }),
    closed_at: ["merged", "closed"].includes(type) ? at : null,
    // GitHub names a trial merge while a pull request is open.
    merge_commit_sha: type === "merged" ? more.mergeCommit : "d".repeat(40),
  };
}

/** `[event, payload]`. A check comes `as` a check run unless it says otherwise. */
export function onGithub(described) {
  const all = { ...DEFAULTS, ...described };
  const { type, as = "check_run", commit, name, passed, output = null, at } = all;
  const common = { repository: { full_name: all.repository, default_branch: "main" }, sender: { login: "reviewer" } };
  const ended = { head_sha: commit, conclusion: passed ? "success" : "failure", status: "completed" };
  const url = "https://ci.example.com/1";
  const checks = {
    check_run: {
      action: "completed",
      check_run: {
        ...ended,
        name,
        html_url: url,
        completed_at: at,
        output: { title: null, summary: output, text: null },
      },
    },
    check_suite: { action: "completed", check_suite: { ...ended, app: { name }, updated_at: at, pull_requests: [] } },
    status: {
      sha: commit,
      state: ended.conclusion,
      context: name,
      description: output,
      target_url: url,
      created_at: at,
    },
  };
  if (type === "check") return [as, { ...common, ...checks[as] }];
  const pull_request = pullRequestOnGithub(all);
  if (type !== "changes")
    return ["pull_request", { ...common, action: type === "merged" ? "closed" : type, pull_request }];
  const review = {
    state: "changes_requested",
    body: all.words,
    commit_id: commit,
    submitted_at: at,
    user: common.sender,
  };
  return ["pull_request_review", { ...common, action: "submitted", pull_request, review }];
}

function onGitlab(described) {
  const { type, repository, from = repository, commit, number, ...more } = { ...DEFAULTS, ...described };
  const common = {
    project: { path_with_namespace: repository, default_branch: "main" },
    user: { username: "reviewer" },
  };
  const time = more.at.replace("T", " ").replace(/(\.\d+)?Z/, " UTC");
  if (type === "check") {
    const status = more.passed ? "success" : "failed";
    const builds = [{ name: more.name, status, failure_reason: more.passed ? null : "script_failure" }];
    return ["Pipeline Hook", { ...common, builds, object_attributes: { sha: commit, status, finished_at: time } }];
  }
  const object_attributes = {
    action: { opened: "open", synchronize: "update", changes: "update", merged: "merge", closed: "close" }[type],
    iid: number,
    url: `https://gitlab.example.com/${repository}/-/merge_requests/${number}`,
    title: more.title,
    source_branch: more.branch,
    target_branch: more.base,
    last_commit: { id: commit },
    updated_at: time,
    source_project_id: from === repository ? 1 : 2,
    target_project_id: 1,
    merge_commit_sha: type === "merged" ? more.mergeCommit : null,
    ...(type === "synchronize" && { oldrev: "e".repeat(40) }),
  };
  const reviewers = [{ username: "reviewer", state: "requested_changes" }];
  const review = type === "changes" && {
    reviewers,
    changes: { reviewers: [[{ ...reviewers[0], state: "unreviewed" }], reviewers] },
  };
  return ["Merge Request Hook", { ...common, object_attributes, ...review }];
}

const HEADERS = {
  github: (event, body, secret) => ({
    "x-github-event": event,
    "x-github-delivery": randomUUID(),
    "x-hub-signature-256": `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`,
  }),
  gitlab: (event, _body, secret) => ({
    "x-gitlab-event": event,
    "idempotency-key": randomUUID(),
    "x-gitlab-token": secret,
  }),
};

export async function newForge({ asAdmin }, provider) {
  const { id, url, secret } = (await asAdmin("POST", "/api/v1/forges", { provider })).body;
  const post = (body, headers) => http(url, undefined, "POST", url, body, headers);
  const send = (event, body, key = secret) => post(body, HEADERS[provider](event, body, key));
  const payloadOf = provider === "github" ? onGithub : onGitlab;
  return {
    id,
    url,
    secret,
    post,
    send,
    payloadOf,
    /** Gives what it did. */
    async deliver(described) {
      const [event, payload] = payloadOf(described);
      const { status, body } = await send(event, JSON.stringify(payload));
      if (status !== 200) throw new Error(`The delivery was refused: ${body.error.message}`);
      return body.outcome;
    },
    deliveries: async () => (await asAdmin("GET", `/api/v1/forges/${id}/deliveries`)).body.items,
  };
}
