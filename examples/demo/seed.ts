import { present } from "../../src/base/errors.js";
import { Client } from "./client.js";
import { API_PATH, ordersApi } from "./orders-api.js";
import { check, merge } from "./pipeline.js";
import { CURRENCIES, PASSKEYS, type Plan, SEARCH, WEBHOOKS } from "./plans.js";
import { abandon, askQuestion, breakUnapproved, keepFailing, leaveFeedback } from "./troubles.js";
import { begin, submit, type Worker } from "./worker.js";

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
  const pipeline = await lead.invite("pipeline", "ci");
  for (const stage of [1, 2, 3] as const) {
    await lead.call("workspace", { operation: "put", path: API_PATH, content: ordersApi(stage) });
  }

  const claim = async (agent: Client, ticketId: string) => present(await begin(agent, ticketId));
  async function complete(agent: Client, ticketId: string): Promise<void> {
    const submission = await submit(agent, await claim(agent, ticketId));
    await check(pipeline, submission);
    await merge(pipeline, submission);
  }
  const passkeys = await plan(claude, PASSKEYS);
  for (const key of ["store", "register", "verify", "manage"]) await complete(cursor, passkeys(key));
  const webhooks = await plan(cursor, WEBHOOKS);
  for (const key of ["outbox", "sign", "order-created"]) await complete(gemini, webhooks(key));
  const currencies = await plan(claude, CURRENCIES);
  await plan(vscode, SEARCH);
  for (const key of ["money", "rates", "columns", "flag"]) await complete(claude, currencies(key));
  for (const key of ["format", "convert", "export"]) await complete(vscode, currencies(key));

  await check(pipeline, await submit(vscode, await claim(vscode, currencies("alerts"))));
  await submit(claude, await claim(claude, currencies("catalog")));
  await lead.call("ticket", { operation: "create", title: "Fix the flaky checkout test on Safari", priority: "low" });
  await lead.call("ticket", {
    operation: "cancel",
    ticketId: webhooks("replay"),
    reason: "No partner has asked for it.",
  });
  await lead.call("ticket", {
    operation: "edit",
    ticketId: webhooks("refund-created"),
    addDependsOn: [currencies("refunds")],
  });
  await lead.call("ticket", {
    operation: "comment",
    ticketId: currencies("quotes"),
    text: "Take the time from the database, not from the app server.",
  });

  await abandon(await lead.invite("claude-code-backend-2", "write"), webhooks("order-shipped"));
  await breakUnapproved(pipeline);
  await keepFailing([gemini, cursor, gemini], webhooks("order-paid"));
  await leaveFeedback(cursor);
  await askQuestion(cursor, currencies("accounts"));

  return [
    { agent: claude, pipeline, work: await claim(claude, currencies("orders")) },
    { agent: cursor, pipeline, work: await claim(cursor, currencies("quotes")) },
    { agent: vscode, pipeline, work: await claim(vscode, currencies("picker")) },
    { agent: gemini, pipeline, work: await claim(gemini, webhooks("deliver")) },
  ];
}
