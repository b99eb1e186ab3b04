import { readFileSync } from "node:fs";
import type { GateResult } from "../../src/domain/planning/session.js";
import type { Claimed } from "../../src/domain/work/claim-ticket.js";
import type { CallTool } from "./connect.js";

export const read = (name: string): string => readFileSync(new URL(name, import.meta.url), "utf8");

/** The four calls that take a feature from nothing to claimable tickets. */
export async function plan(call: CallTool, { epics, ...about }: Record<string, unknown>): Promise<GateResult> {
  const { id: specificationId } = await call<{ id: string }>("create_specification", about);
  await call("start_planning_session", { specificationId });
  await call("action_planning_session", { specificationId, operation: { type: "import_plan", epics } });
  return call("complete_planning_session", { specificationId });
}

/** A real agent reports what it ran and saw. These scripted ones only show the shape of that report. */
export function completionOf({ ticket, sessionId }: Claimed): Record<string, unknown> {
  return {
    ticketId: ticket.id,
    sessionId,
    summary: `Finished: ${ticket.title}`,
    acceptanceCriteria: ticket.acceptanceCriteria.map(({ id }) => ({ id, validated: true })),
    tests: ticket.testCommands.map((command) => ({ command, passed: true })),
  };
}
