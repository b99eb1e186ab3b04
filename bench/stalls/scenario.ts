import type { Client } from "../rig/client.js";
import { send } from "../rig/client.js";

/** Runs some calls while the neighbour is watched. Every call of a scenario belongs in one, since each must be harmless. */
export type Step = <T>(name: string, calls: () => Promise<T>) => Promise<T>;

/** What one project does to a server. `client` has an admin's token. */
export type Scenario = (client: Client, step: Step) => Promise<unknown>;

export const MIB = 1024 * 1024;

export const times = <T>(count: number, make: (n: number) => T): T[] =>
  Array.from({ length: count }, (_, n) => make(n));

export async function inTurn(count: number, call: (n: number) => Promise<unknown>): Promise<void> {
  for (let n = 0; n < count; n++) await call(n);
}

/** A call that must be refused for this reason, so that a mistake in it is not taken for a cheap call. */
export async function refused(code: string, call: Promise<unknown>): Promise<void> {
  const outcome = await call.then(() => "It succeeded", String);
  if (!outcome.includes(code)) throw new Error(`Expected ${code}: ${outcome.slice(0, 500)}`);
}

export function rest({ url, token }: Client, method: string, path: string, body: unknown = ""): Promise<string> {
  return send(method, `${url}${path}`, token, typeof body === "string" ? body : JSON.stringify(body));
}

/** Reads a large answer without keeping it. */
export async function download({ url, token }: Client, path: string, body?: object): Promise<void> {
  const request = {
    method: body ? "POST" : "GET",
    body: JSON.stringify(body),
    headers: { authorization: `Bearer ${token}` },
  };
  const response = await fetch(`${url}${path}`, request);
  if (!response.ok) throw new Error(await response.text());
  await response.body?.pipeTo(new WritableStream());
}

/** A ticket that passes the planning gate. */
export const ticket = (key: string | number, more: object = {}): object => ({
  key: String(key),
  title: `Ticket ${key}`,
  description: `Build part ${key}`,
  acceptanceCriteria: ["It works"],
  steps: [{ title: "Do it" }],
  testCommands: ["npm test"],
  ...more,
});

export const EVIDENCE = {
  summary: "Done",
  acceptanceCriteria: [{ id: "ac-0", validated: true, evidence: "Covered by a test" }],
  tests: [{ command: "npm test", passed: true }],
};

export interface Plan {
  specificationId: string;
  operate(type: string, fields?: object): Promise<unknown>;
  add(tickets: object[]): Promise<unknown>;
  pass(): Promise<void>;
}

export async function newPlan(client: Client): Promise<Plan> {
  const about = { title: "A feature", description: "Part of the benchmark" };
  const { id: specificationId } = await client.call<{ id: string }>("create_specification", about);
  await client.call("start_planning_session", { specificationId });
  const operate: Plan["operate"] = (type, fields) =>
    client.call("action_planning_session", { specificationId, operation: { type, ...fields } });
  return {
    specificationId,
    operate,
    add: (tickets) => operate("import_plan", { epics: [{ ...about, tickets }] }),
    async pass() {
      const result = await client.call<{ passed: boolean }>("complete_planning_session", { specificationId });
      if (!result.passed) throw new Error(`The plan did not pass: ${JSON.stringify(result).slice(0, 1000)}`);
    },
  };
}

export function claim(client: Client, ticketId: string): Promise<{ ticketId: string; sessionId: string }> {
  return client
    .call<{ sessionId: string }>("start_work_session", { ticketId })
    .then(({ sessionId }) => ({ ticketId, sessionId }));
}
