import { z } from "zod";
import { Refusal } from "../../base/errors.js";
import { listOf, path, wholeNumber } from "../../base/fields.js";
import { sha256 } from "../../base/ids.js";
import { LIMITS } from "../../base/limits.js";
import { isOverLimit, problemsOf, wordIssue } from "../../tools/core/malformed.js";
import { queryNumber, storableId } from "../routes/schemas.js";
import { hasMoreValues, parseJson, tooManyValues } from "./json.js";

const proposal = {
  ticketId: storableId.optional(),
  sessionId: storableId.optional(),
  idempotencyKey: z.string().optional(),
};

// Strict, since a misspelt ticketId would turn a proposal into a direct upload.
export const uploadQuery = z.strictObject({
  ...proposal,
  baseRevision: queryNumber.optional(),
  project: z.string().optional().describe("For a sign-in that reaches several projects"),
});

export const uploadBody = z.strictObject({
  files: listOf(z.strictObject({ path, content: z.string() }), LIMITS.workspaceFiles).optional(),
  deletions: listOf(path, LIMITS.workspaceFiles).optional(),
  ...proposal,
  baseRevision: wholeNumber.optional(),
});

/** A file is three values, and a deletion one. */
const MOST_VALUES = 4 * LIMITS.workspaceFiles + 100;

/** An upload of many files, with each as bytes, which pass between processes without being copied to the heap. */
export function readUpload({ bytes, query }: { bytes: Uint8Array; query: z.output<typeof uploadQuery> }) {
  if (hasMoreValues(bytes, MOST_VALUES, { inTextsToo: false })) {
    throw tooManyValues("The upload", `A workspace takes at most ${LIMITS.workspaceFiles} files.`);
  }
  const { data, error } = uploadBody.safeParse(parseJson(bytes), { error: wordIssue });
  if (error) {
    const issues = problemsOf(error);
    const problems = issues.map(({ field, problem }) => `${field || "The body"} ${problem.slice(0, 200)}`);
    const code = isOverLimit(error) ? "limit_exceeded" : "invalid_arguments";
    throw new Refusal(code, `${problems.join("; ")}. See /api/v1/openapi.json.`, { issues });
  }
  const { idempotencyKey, project: _, ...args } = { ...query, ...data };
  return {
    args: { ...args, files: args.files?.map(({ path, content }) => ({ path, content: Buffer.from(content) })) },
    idempotencyKey,
    argumentsHash: idempotencyKey ? sha256(JSON.stringify(args)) : "",
  };
}
