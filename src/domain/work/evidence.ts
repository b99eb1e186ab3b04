import { z } from "zod";
import { Refusal } from "../../base/errors.js";
import { id, listOf, text, wholeNumber } from "../../base/fields.js";
import { LIMITS } from "../../base/limits.js";
import { latestBy } from "../../base/lists.js";
import { quoted, someOf } from "../../base/text.js";
import { RECORDED_ACTIONS } from "../../base/vocabulary.js";
import { sourcePath, testCommand } from "../tickets/input.js";
import { withinListLimit } from "../tickets/list-limit.js";
import type { Work } from "../tickets/session.js";
import type { TicketRow } from "../tickets/ticket.js";

export const evidenceInput = z.object({
  steps: listOf(z.object({ index: wholeNumber.describe("From 0"), completed: z.boolean() })).optional(),
  acceptanceCriteria: listOf(
    z.object({
      id: id.describe('As "ac-0"'),
      validated: z.boolean().optional(),
      evidence: text.optional(),
      waivedBecause: text.optional(),
    }),
  ).optional(),
  files: listOf(z.object({ path: sourcePath, action: z.enum(RECORDED_ACTIONS) })).optional(),
  tests: listOf(
    z.object({ command: testCommand, passed: z.boolean(), output: z.string().max(LIMITS.textCharacters).optional() }),
  ).optional(),
});

export type EvidenceInput = z.infer<typeof evidenceInput>;

/** The ticket and the session as they are with this evidence. Nothing is stored yet. */
export function withEvidence({ ticket, session }: Work, evidence: EvidenceInput): Work {
  const steps = [...ticket.steps];
  for (const [position, { index, completed }] of (evidence.steps ?? []).entries()) {
    const step = steps[index];
    if (!step) {
      const message = `#${ticket.ticketNumber} has ${steps.length} steps and none at index ${index}. They count from 0.`;
      throw new Refusal("invalid_arguments", message).at(`steps[${position}]`);
    }
    steps[index] = { ...step, completed };
  }

  const criteria = new Map(ticket.acceptanceCriteria.map((criterion) => [criterion.id, criterion]));
  for (const [position, report] of (evidence.acceptanceCriteria ?? []).entries()) {
    const criterion = criteria.get(report.id);
    if (!criterion) {
      const message = `#${ticket.ticketNumber} has no criterion ${quoted(report.id)}. It has: ${someOf([...criteria.keys()]) || "none"}.`;
      throw new Refusal("invalid_arguments", message).at(`acceptanceCriteria[${position}]`);
    }
    // A new verdict replaces an earlier waiver.
    criteria.set(report.id, {
      ...criterion,
      ...(report.validated !== undefined && { waivedBecause: undefined }),
      ...report,
    });
  }

  const runs = evidence.tests ?? [];
  const verdicts = runs.map(({ command, passed }) => ({ command, passed }));
  const byCommand = ({ command }: { command: string }): string => command;
  return {
    ticket: {
      ...ticket,
      steps,
      acceptanceCriteria: [...criteria.values()],
      testResults: withinListLimit(latestBy([...ticket.testResults, ...verdicts], byCommand), "test commands"),
    },
    session: {
      ...session,
      files: withinListLimit(
        latestBy([...session.files, ...(evidence.files ?? [])], ({ path }) => path),
        "files",
      ),
      tests: latestBy([...session.tests, ...runs], byCommand),
    },
  };
}

export interface Missing {
  acceptanceCriteria: { id: string; description: string }[];
  tests: { command: string; latestRun: "failed" | "none" }[];
}

/** What the completion gate still wants. */
export function missingFrom({ acceptanceCriteria, testCommands, testResults }: TicketRow): Missing {
  const passed = new Map(testResults.map((result) => [result.command, result.passed]));
  return {
    acceptanceCriteria: acceptanceCriteria
      .filter((criterion) => !criterion.validated && criterion.waivedBecause === undefined)
      .map((criterion) => ({ id: criterion.id, description: criterion.description })),
    tests: testCommands
      .filter((command) => !passed.get(command))
      .map((command) => ({ command, latestRun: passed.has(command) ? "failed" : "none" })),
  };
}
