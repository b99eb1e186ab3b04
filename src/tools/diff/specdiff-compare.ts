import { z } from "zod";
import { Refusal } from "../../base/errors.js";
import { documentText, id, listOf, paging, revision, title } from "../../base/fields.js";
import type { Comparer, Source } from "../../comparison/types.js";
import { SEVERITIES, type Side } from "../../diff/result.js";
import { rules } from "../../diff/rules/index.js";
import { defineTool } from "../core/define-tool.js";

/** Longer than a workspace path may be, since locally it can be an absolute one. */
const filePath = z.string().trim().min(1).max(4096);

const input = z.object({
  beforePath: filePath.optional(),
  afterPath: filePath.optional(),
  before: documentText.optional().describe("JSON or YAML text, in place of beforePath"),
  after: documentText.optional(),
  beforeRevision: revision.optional(),
  afterRevision: revision.optional(),
  afterTicketId: id.optional().describe("Compare this ticket's proposal"),
  kind: z.enum(["auto", "openapi", "json-schema", "mcp-tools"]).default("auto"),
  direction: z.enum(["request", "response", "both"]).optional().describe("For a JSON Schema; request by default"),
  failOn: z.enum([...SEVERITIES, "none"]).default("breaking"),
  ignoreRules: listOf(id, 100).optional(),
  minSeverity: z.enum(SEVERITIES).default("info"),
  onlyOperation: title.optional(),
  ...paging(50),
});

function sourceOf(side: Side, args: z.output<typeof input>): Source {
  const path = args[`${side}Path`];
  const text = args[side];
  const revision = args[`${side}Revision`];
  if (path !== undefined) return { path, revision, ticketId: side === "after" ? args.afterTicketId : undefined };
  if (text !== undefined) return { text };
  throw new Refusal("invalid_arguments", `Provide either ${side}Path or ${side}. An empty text counts as not given.`, {
    side,
  });
}

export const specdiffCompare = defineTool({
  name: "specdiff_compare",
  description:
    "Find the breaking changes between two OpenAPI, JSON Schema or MCP tools/list documents, each a path or text. Returns a " +
    "summary, passed, and the changes, most severe first, with an example payload where one proves the break. With only " +
    "revisions or afterTicketId, it compares every workspace document that changed.",
  role: "read",
  input,
  example: { beforePath: "openapi.yaml", beforeRevision: 1, afterPath: "openapi.yaml" },
  page: "changes",
  run(args, { comparer }: { comparer: Comparer }) {
    const { kind, direction, failOn, ignoreRules, minSeverity, onlyOperation, limit, offset } = args;
    const unknown = ignoreRules?.filter((code) => !rules.some((rule) => rule.code === code)) ?? [];
    if (unknown.length > 0) {
      throw new Refusal(
        "invalid_arguments",
        `Unknown rule code in ignoreRules: ${unknown.join(", ")}. Call specdiff_list_rules for the catalogue.`,
      );
    }
    const options = { kind, direction, failOn, ignoreRules, minSeverity, onlyOperation, limit, offset };
    const given = (...values: unknown[]): boolean => values.some((value) => value !== undefined);
    const namesNoDocument = !given(args.beforePath, args.afterPath, args.before, args.after);
    if (
      comparer.compareRevisions &&
      namesNoDocument &&
      given(args.beforeRevision, args.afterRevision, args.afterTicketId)
    ) {
      return comparer.compareRevisions(args, options);
    }
    return comparer.compare(sourceOf("before", args), sourceOf("after", args), options);
  },
});
