import type { Claimed } from "../../domain/work/claim-ticket.js";

export interface Situation {
  /** The commands that the runner itself will run. */
  tests: string[];
  hasEarlierWork: boolean;
  conflicts: string[];
}

/** What the agent reads on standard input: its instructions, then the claim as the server gave it. */
export function briefingOf(claim: Claimed, { tests, hasEarlierWork, conflicts }: Situation): string {
  const { ticket, epic, specification, leaseExpiresAt, baseRevision, howToPropose, ...context } = {
    howToPropose: undefined,
    ...claim,
  };
  const yours = ticket.testCommands.filter((command) => !tests.includes(command));
  const evidence = {
    ticketId: ticket.id,
    notes: "<what you did>",
    acceptanceCriteria: ticket.acceptanceCriteria.map(({ id }) => ({
      id,
      validated: true,
      evidence: "<how you know>",
    })),
    tests: yours.map((command) => ({ command, passed: true })),
  };
  const instructions = [
    "Work in this folder. It is a git worktree of your own, and nobody is watching, so do not wait for a reply.",
    hasEarlierWork && "It holds the work of earlier attempts. Read thread below for what went wrong, and for answers.",
    conflicts.length > 0 &&
      `Merging the default branch left conflict markers. Resolve them first, in: ${conflicts.join(", ")}`,
    "Leave your changes in the folder, committed or not. Do not push, and do not open a pull request.",
    tests.length > 0 && `After you exit, the runner runs these, and each must pass: ${JSON.stringify(tests)}`,
    yours.length > 0 && `Run these yourself, and report how they went: ${JSON.stringify(yours)}`,
    "If the API changes, edit its document in this folder. The runner proposes it, and a break needs a person's approval.",
    "Before you exit, check each acceptance criterion, and report only what you saw with Specyard's tool " +
      `action_work_session(${JSON.stringify(evidence)}). A criterion that does not apply takes waivedBecause.`,
    "To ask a person, send that tool blockReason and exit. If you cannot do it, send failure. Your work is kept either way.",
    "If the ticket is too large, split it with the tool ticket, which also files any other work that you find.",
    "Without MCP, POST a tool's arguments as JSON to $SPECYARD_URL/api/v1/tools/<name>, with the header " +
      "Authorization: Bearer $SPECYARD_TOKEN.",
  ];
  return [
    `Do ticket #${ticket.ticketNumber}: ${ticket.title}`,
    instructions.flatMap((line) => (line ? `- ${line}` : [])).join("\n"),
    "The ticket, and what surrounds it:",
    `${JSON.stringify({ ticket, epic, specification, ...context }, withoutEmptyLists, 1)}\n`,
  ].join("\n\n");
}

function withoutEmptyLists(_key: string, value: unknown): unknown {
  return Array.isArray(value) && value.length === 0 ? undefined : value;
}
