// What a restore accepts in the JSON columns. The objects are open, so that no stored field is dropped on the way.
import { z } from "zod";
import { CONTRACT_ROLES, PLANNED_ACTIONS, RECORDED_ACTIONS } from "../../base/vocabulary.js";
import type * as stored from "../../db/schema/index.js";
import { link } from "../tickets/imported-input.js";

const text = z.string();
const texts = z.array(z.string());

export const criteria: z.ZodType<stored.Criterion[]> = z.array(
  z.looseObject({ id: text, description: text, validated: z.boolean() }),
);

export const source: z.ZodType<stored.Source> = z.looseObject({
  format: text,
  name: text,
  id: text,
  url: link.optional(),
  fingerprint: text.optional(),
});

export const steps: z.ZodType<stored.Step[]> = z.array(
  z.looseObject({
    title: text,
    files: z.array(z.looseObject({ path: text, action: z.enum(PLANNED_ACTIONS) })),
    completed: z.boolean(),
  }),
);

export const contracts: z.ZodType<stored.Contract[]> = z.array(
  z.looseObject({ path: text, role: z.enum(CONTRACT_ROLES), operations: texts.optional() }),
);

export const pullRequests: z.ZodType<stored.PullRequest[]> = z.array(
  z.looseObject({ id: text, url: z.url({ protocol: /^https?$/ }), provider: text }),
);

export const recordedFiles: z.ZodType<stored.RecordedFile[]> = z.array(
  z.looseObject({ path: text, action: z.enum(RECORDED_ACTIONS) }),
);

export const testRuns: z.ZodType<stored.TestRun[]> = z.array(z.looseObject({ command: text, passed: z.boolean() }));

export const checks: z.ZodType<stored.Check[]> = z.array(
  z.looseObject({
    name: text,
    commit: text,
    passed: z.boolean(),
    url: z.url({ protocol: /^https?$/ }).optional(),
    by: text,
    at: text,
  }),
);

export const discoveryDetails = z.looseObject({ files: texts, ticketId: text.optional() });

export const discoveries: z.ZodType<stored.Discovery[]> = z.array(discoveryDetails.extend({ summary: text }));

const reportList = z.array(z.object({ path: text, passed: z.boolean(), changes: z.array(z.object({ code: text })) }));

/** Checked but not rebuilt: this column keeps the order of its keys, and may hold one named `__proto__`. */
export const reports = z.custom((value) => reportList.safeParse(value).success, "must be a list of contract reports");
