import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished } from "vitest";
import { connect, http } from "./client.js";
import { eventually } from "./eventually.js";
import { EVIDENCE, readyPlan, ticket } from "./plans.js";
import { spawnServer } from "./process.js";

const WRITERS = 4;
const TICKETS = 12;

/** A server in a process of its own, which ends with the test. */
export async function serverForTest(environment) {
  const server = await spawnServer(environment);
  onTestFinished(() => server.stop());
  return server;
}

/**
 * Agents that claim a ticket and add notes to it until `finish`, and then complete the backlog. Each repeats a call
 * under its idempotency key until it is acknowledged, at the next of `urls()`, which may change.
 */
export async function startWriters(project, urls) {
  const { specificationId } = await readyPlan(
    project.agent,
    Array.from({ length: TICKETS }, (_, n) => ticket(`t${n}`)),
  );
  const token = project.tokens.write;
  const notesBySession = new Map();
  const unexpected = [];
  const state = { acknowledged: 0, retried: 0, turn: 0, finishing: false, abandoned: false };
  onTestFinished(() => Object.assign(state, { abandoned: true }));

  async function send(name, args) {
    const params = { name, arguments: { ...args, idempotencyKey: randomUUID() } };
    const message = { jsonrpc: "2.0", id: 1, method: "tools/call", params };
    for (; !state.abandoned; state.retried++) {
      const url = urls()[state.turn++ % urls().length];
      const [{ value: answer }] = await Promise.allSettled([http(url, token, "POST", "/mcp", message)]);
      const { result, error } = answer?.body ?? {};
      if (result && !result.isError) {
        state.acknowledged++;
        return JSON.parse(result.content[0].text);
      }
      const code = result ? JSON.parse(result.content[1].text).code : error?.code;
      if (answer && code !== "unavailable") throw new Error(`${name} was answered with ${answer.text}`);
      await setTimeout(50);
    }
    throw new Error("The test has ended");
  }

  async function work() {
    for (let claim = await send("start_work_session"); claim.ticket; claim = await send("start_work_session")) {
      const session = { ticketId: claim.ticket.id, sessionId: claim.sessionId };
      const notes = [];
      notesBySession.set(claim.sessionId, notes);
      while (!state.finishing) {
        notes.push(`Note ${notes.length}`);
        await send("action_work_session", { ...session, notes: notes.at(-1) });
      }
      await send("complete_work_session", { ...session, ...EVIDENCE });
    }
  }
  const workers = Array.from({ length: WRITERS }, () => work().catch((error) => unexpected.push(error.message)));

  /** Until more writes have been acknowledged than were in flight. */
  async function progress() {
    const enough = state.acknowledged + 3 * WRITERS;
    await eventually(() => state.acknowledged >= enough || unexpected.length > 0).toBe(true);
    expect(unexpected).toEqual([]);
  }
  await progress();

  return {
    progress,
    /** Checks that every acknowledged write is there exactly once, and that no other is. */
    async finish() {
      await progress();
      state.finishing = true;
      await Promise.all(workers);
      expect(unexpected).toEqual([]);
      expect(state.retried, "calls that the fault made fail").toBeGreaterThan(0);

      const url = urls().at(-1);
      const sessions = await http(url, token, "POST", "/api/v1/tools/list", { type: "work_sessions", limit: 200 });
      const stored = sessions.body.items.map(({ id, status, notes }) => [id, { status, notes }]);
      const sent = [...notesBySession].map(([id, notes]) => [id, { status: "completed", notes }]);
      expect(Object.fromEntries(stored)).toEqual(Object.fromEntries(sent));
      expect(stored).toHaveLength(TICKETS);
      const reader = await connect(url, token);
      expect(await reader.call("get", { type: "specification", id: specificationId })).toMatchObject({
        status: "ready_for_review",
        completedTicketCount: TICKETS,
      });
    },
  };
}
