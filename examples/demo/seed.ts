import { present } from "../../src/base/errors.js";
import { Client } from "./client.js";
import { API_PATH, ordersApi } from "./orders-api.js";
import { CURRENCIES, PASSKEYS, type Plan, SEARCH, WEBHOOKS } from "./plans.js";
import { begin, finish, type Worker } from "./worker.js";

/** Returns the id of the ticket with a key. */
async function plan(planner: Client, { specification, epics, blueprint }: Plan): Promise<(key: string) => string> {
  const { id: specificationId } = await planner.call<{ id: string }>("create_specification", specification);
  const operate = <Result>(operation: object): Promise<Result> =>
    planner.call("action_planning_session", { specificationId, operation });
  await planner.call("start_planning_session", { specificationId });
  const { ticketIds } = await operate<{ ticketIds: Record<string, string> }>({ type: "import_plan", epics });
  if (blueprint) {
    const { forKey, ...fields } = blueprint;
    const { id } = await operate<{ id: string }>({ type: "create_blueprint", ...fields });
    await operate({ type: "link_blueprint_to_tickets", blueprintId: id, ticketIds: [ticketIds[forKey]] });
  }
  await planner.call("complete_planning_session", { specificationId });
  return (key) => present(ticketIds[key]);
}

/** Fills an empty project, and returns its agents, each with a ticket in hand. */
export async function seed(url: string, adminToken: string): Promise<Worker[]> {
  const lead = new Client(url, adminToken, "admin");
  await lead.request("PATCH", "project", { name: "Storefront" });
  const claude = await lead.invite("claude-code", "write");
  const cursor = await lead.invite("cursor", "write");
  const vscode = await lead.invite("vscode", "write");
  const gemini = await lead.invite("gemini", "write");
  for (const stage of [1, 2, 3] as const) {
    await lead.call("workspace", { operation: "put", path: API_PATH, content: ordersApi(stage) });
  }

  const claim = async (agent: Client, ticketId: string) => present(await begin(agent, ticketId));
  const complete = async (agent: Client, ticketId: string) => finish(agent, await claim(agent, ticketId));
  const passkeys = await plan(claude, PASSKEYS);
  for (const key of ["store", "register", "verify", "manage"]) await complete(cursor, passkeys(key));
  const webhooks = await plan(cursor, WEBHOOKS);
  for (const key of ["outbox", "sign", "order-created"]) await complete(gemini, webhooks(key));
  const currencies = await plan(claude, CURRENCIES);
  await plan(vscode, SEARCH);
  for (const key of ["money", "rates", "columns", "flag"]) await complete(claude, currencies(key));
  for (const key of ["format", "convert", "export"]) await complete(vscode, currencies(key));

  await cursor.call("feedback", {
    ...{
      operation: "submit",
      category: "question",
      summary: "Should gift cards keep the currency they were bought in?",
    },
    details: "No ticket covers them. Converting at redemption is simpler, but the balance would drift.",
  });
  await gemini.call("feedback", {
    operation: "submit",
    category: "bug",
    summary: "The clock in the test helpers leaks between files",
  });
  const { ticketId, sessionId } = await claim(cursor, currencies("accounts"));
  await cursor.call("action_work_session", {
    ...{ ticketId, sessionId },
    tests: [
      {
        command: "npm test -- accounts",
        passed: false,
        output: "Error: no such account: acct_uk\n  1 failed, 6 passed",
      },
    ],
    discoveries: [{ summary: "The payment client caches its key at import, so each region needs its own instance." }],
    blockReason: "The sandbox has no UK account. Someone with dashboard access must create one.",
  });

  return [
    { agent: claude, work: await claim(claude, currencies("orders")) },
    { agent: cursor, work: await claim(cursor, currencies("quotes")) },
    { agent: vscode, work: await claim(vscode, currencies("picker")) },
    { agent: gemini, work: await claim(gemini, webhooks("deliver")) },
  ];
}
