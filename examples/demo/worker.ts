// The loop that a coding agent runs: claim, report, propose, complete. Only the coding is left out.
import { randomBytes, randomInt } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Ticket } from "../../src/domain/tickets/ticket.js";
import { type Client, Refused } from "./client.js";
import { ordersApi } from "./orders-api.js";
import { check, merge, type Submission } from "./pipeline.js";

export interface Work {
  ticket: Ticket;
  ticketId: string;
  sessionId: string;
}

export interface Worker {
  agent: Client;
  pipeline: Client;
  work?: Work;
}

/** Claims this ticket, or else the next ready one. */
export async function begin(agent: Client, ticketId?: string): Promise<Work | undefined> {
  const { ticket, sessionId } = await agent.call<{ ticket: Ticket | null; sessionId: string }>("start_work_session", {
    ticketId,
    agent: agent.name,
    orderBy: "critical_path",
  });
  if (!ticket) return undefined;
  const session = { ticketId: ticket.id, sessionId };
  for (const { path } of ticket.contracts.filter(({ role }) => role === "changes")) {
    await agent.call("workspace", { operation: "put", path, content: ordersApi(4), ...session });
  }
  return { ticket, ...session };
}

/** Completes the work, and opens its pull request. The ticket is then merging. */
export async function submit(agent: Client, { ticket, ...session }: Work): Promise<Submission> {
  const { steps } = ticket.implementation;
  const name = ticket.key ?? `ticket-${ticket.ticketNumber}`;
  const commit = randomBytes(20).toString("hex");
  await agent.call("complete_work_session", {
    ...session,
    awaitMerge: true,
    summary: "Done as planned, with tests for the edge cases.",
    branch: `feature/${name}`,
    commit,
    steps: steps.map((_, index) => ({ index, completed: true })),
    acceptanceCriteria: ticket.acceptanceCriteria.map(({ id }, index) => ({
      id,
      validated: true,
      evidence: index === 0 ? `Covered by \`${name}.test.ts\`` : undefined,
    })),
    files: steps.flatMap(({ files }) => files.map(({ path }) => ({ path, action: "created" }))),
    tests: ticket.testCommands.map((command) => ({ command, passed: true, output: `${randomInt(4, 15)} passed` })),
  });
  const url = `https://git.example.com/${ticket.repository ?? "shop/storefront"}/pull/${200 + ticket.ticketNumber}`;
  await agent.call("link_pull_request", { ticketId: ticket.id, url, title: ticket.title });
  return { ticketId: ticket.id, commit };
}

async function carryOut(agent: Client, work: Work, pause: () => Promise<void>): Promise<Submission> {
  const { ticket, ...session } = work;
  for (const index of ticket.implementation.steps.keys()) {
    await pause();
    await agent.call("action_work_session", { ...session, steps: [{ index, completed: true }] });
  }
  for (;;) {
    await pause();
    try {
      return await submit(agent, work);
    } catch (error) {
      // The contract gate stays shut until someone approves on the board.
      if (!(error instanceof Refused && error.code === "breaking_change")) throw error;
    }
  }
}

/** Until `stop`. With nothing to take it waits, since a person may add a ticket or clear a block. */
export async function keepWorking({ agent, pipeline, work }: Worker, stop: AbortSignal): Promise<void> {
  const pause = (): Promise<void> => sleep(randomInt(4000, 14_000), undefined, { signal: stop });
  for (let held = work; !stop.aborted; held = undefined) {
    try {
      held ??= await pause().then(() => begin(agent));
      if (!held) continue;
      const submission = await carryOut(agent, held, pause);
      await pause().then(() => check(pipeline, submission));
      await pause().then(() => merge(pipeline, submission));
    } catch (error) {
      if (stop.aborted) return;
      if (!(error instanceof Refused)) throw error;
      console.log(`${agent.name} was refused: ${error.message}`);
      if (error.code === "unauthorized") return;
    }
  }
}
