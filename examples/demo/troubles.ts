// What goes wrong in a real week, each of which ends under "Needs you".
import { present } from "../../src/base/errors.js";
import type { Client } from "./client.js";
import { ordersApi } from "./orders-api.js";
import { begin } from "./worker.js";

export async function askQuestion(agent: Client, ticketId: string): Promise<void> {
  const { sessionId } = present(await begin(agent, ticketId));
  const output = "Error: no such account: acct_uk\n  1 failed, 6 passed";
  await agent.call("action_work_session", {
    ticketId,
    sessionId,
    tests: [{ command: "npm test -- accounts", passed: false, output }],
    discoveries: [{ summary: "The payment client caches its key at import, so each region needs its own instance." }],
    blockReason: "The sandbox has no UK account. Can someone with dashboard access create one?",
  });
}

/** Once for each agent, which takes the project's three attempts. */
export async function keepFailing(agents: [Client, Client, Client], ticketId: string): Promise<void> {
  for (const agent of agents) {
    const { sessionId } = present(await begin(agent, ticketId));
    const failure = "The test times out: the payment fixture never reaches the paid state.";
    await agent.call("action_work_session", { ticketId, sessionId, failure });
  }
}

/** The agent claims a ticket that is assigned to it, and is never heard from again. */
export async function abandon(agent: Client, ticketId: string): Promise<void> {
  await agent.call("ticket", { operation: "edit", ticketId, assignee: agent.name });
  await agent.call("start_work_session", { ticketId, agent: agent.name, leaseSeconds: 1 });
}

/** Someone merged a breaking change that no ticket had proposed. */
export async function breakUnapproved(pipeline: Client): Promise<void> {
  const path = "partners/openapi.yaml";
  await pipeline.call("workspace", { operation: "put", path, content: ordersApi(1) });
  await pipeline.call("workspace", { operation: "guard", path });
  await pipeline.call("workspace", { operation: "put", path, content: ordersApi(2) });
}

export async function leaveFeedback(agent: Client): Promise<void> {
  await agent.call("feedback", {
    operation: "submit",
    category: "question",
    summary: "Should gift cards keep the currency they were bought in?",
    details: "No ticket covers them. Converting at redemption is simpler, but the balance would drift.",
  });
  const summary = "The clock in the test helpers leaks between files";
  await agent.call("feedback", { operation: "submit", category: "bug", summary });
}
