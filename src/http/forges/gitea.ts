// Gitea's payloads are GitHub's, but for reviews.
import { z } from "zod";
import type { ForgeFact } from "../../db/schema/index.js";
import { aboutPullRequest, hasSignature, pullRequestEvent, readPullRequest, readStatus } from "./github.js";
import { optionalHash, type Provider, words } from "./provider.js";

const rejectionEvent = pullRequestEvent.extend({
  commit_id: optionalHash,
  review: z.object({ content: words }).nullish(),
});

function readRejection(payload: unknown): ForgeFact {
  const { review, commit_id, ...event } = rejectionEvent.parse(payload);
  const about = aboutPullRequest(event);
  const commit = commit_id || about.commit;
  return { ...about, commit, kind: "changes_requested", by: event.sender?.login, words: review?.content };
}

export const gitea: Provider = {
  signatureHeaders: ["x-gitea-signature", "x-hub-signature-256"],
  eventHeader: "x-gitea-event",
  idHeaders: ["x-gitea-delivery"],
  isSigned: (secret, headers, body) =>
    hasSignature(secret, headers["x-hub-signature-256"] ?? `sha256=${headers["x-gitea-signature"]}`, body),
  events: { pull_request: readPullRequest, pull_request_rejected: readRejection, status: readStatus },
};
