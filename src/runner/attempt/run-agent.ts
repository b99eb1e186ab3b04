import type { WorkSession } from "../../domain/tickets/session.js";
import type { Claimed } from "../../domain/work/claim-ticket.js";
import { briefingOf, type Situation } from "../agents/briefing.js";
import { programOf } from "../agents/presets.js";
import type { Finished } from "../processes/run-program.js";
import type { Run } from "../types.js";
import type { Workplace } from "../workplace.js";

const PROBE_MINUTES = 2;

export async function runAgent(
  { backlog, options }: Run,
  place: Workplace,
  claim: Claimed,
  situation: Situation,
  signal: AbortSignal,
): Promise<Finished> {
  const held = { ticketId: claim.ticket.id, sessionId: claim.sessionId };
  const { token } = await backlog.post<{ token: string }>("work-sessions/token", held);
  const { argv, env, borrows } = programOf(options.agent, `${backlog.url}/mcp?toolsets=work`);
  if (borrows) place.borrow(borrows.path, borrows.edit);
  const variables = {
    SPECYARD_URL: backlog.url,
    SPECYARD_TOKEN: token,
    SPECYARD_TICKET_ID: held.ticketId,
    SPECYARD_SESSION_ID: held.sessionId,
  };
  const program = { argv, env: { ...env, ...variables }, input: briefingOf(claim, situation) };
  return place.run("The agent", program, { minutes: options.ticketMinutes, signal });
}

/** Asks a preset for a word, with no ticket. If that fails too, its quota, its login or its service is at fault. */
export async function probeAgent(
  { options }: Run,
  place: Workplace,
  signal: AbortSignal,
): Promise<Finished | undefined> {
  if ("command" in options.agent) return undefined;
  const program = { ...programOf(options.agent), input: "Reply with the word OK. Use no tool." };
  return place.run("Does the agent work at all?", program, { minutes: PROBE_MINUTES, signal });
}

export function sessionOf({ backlog }: Run, { sessionId }: Claimed): Promise<WorkSession> {
  return backlog.tool("get", { type: "work_session", id: sessionId });
}
