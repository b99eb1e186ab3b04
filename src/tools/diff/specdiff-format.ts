import { z } from "zod";
import { formatResult } from "../../diff/format/index.js";
import { SEVERITIES } from "../../diff/result.js";
import { defineTool } from "../core/define-tool.js";

const MOST_CHANGES = 10_000;
const count = z.int().min(0);
const names = z.array(z.string()).optional();

const change = z.looseObject({
  code: z.string(),
  severity: z.enum(SEVERITIES),
  message: z.string(),
  path: z.string(),
  fingerprint: z.string().optional(),
  side: z.enum(["before", "after"]).optional(),
  file: z.string().optional(),
  line: count.optional(),
  column: count.optional(),
  excusedBy: z.string().optional(),
  operations: z.array(z.string()).optional(),
  operationCount: count.optional(),
  example: z
    .looseObject({ value: z.unknown(), schemaPath: z.string(), validIn: z.enum(["before", "after"]) })
    .optional(),
});

const result = z.looseObject({
  summary: z.looseObject({ breaking: count, warning: count, info: count, total: count }),
  recommendedBump: z.enum(["major", "minor", "patch", "none"]).optional(),
  // Counted first, so that a flood of bad items is refused without a complaint about each.
  changes: z.array(z.unknown()).max(MOST_CHANGES).pipe(z.array(change)),
  nextOffset: count.optional(),
  unreachedSchemas: names,
  unmatchedAccepts: names,
  expiredAccepts: names,
});

export const specdiffFormat = defineTool({
  name: "specdiff_format",
  description: "Render a result of specdiff_compare for people. markdown suits a pull request.",
  role: "read",
  selfContained: true,
  input: z.object({
    result: result.meta({
      verbatim: true,
      advertised: { type: "object" },
      description: "As specdiff_compare returned it",
    }),
    format: z.enum(["text", "markdown", "changelog"]).default("text"),
  }),
  run: (args) => formatResult(args.result, args.format),
});
