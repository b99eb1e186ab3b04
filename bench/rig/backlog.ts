// A synthetic backlog, and what an agent does with it.
import { randomInt, randomUUID } from "node:crypto";
import type { Client } from "./client.js";
import type { Action } from "./measure.js";

const PER_IMPORT = 1000;
const PER_SPECIFICATION = 10_000;
const CHAIN_LENGTH = 4;
/** This many tickets share a component's name, at any size of project. */
const PER_COMPONENT = 5;

const VERBS = ["Add", "Validate", "Cache", "Migrate", "Document", "Retry", "Paginate"];
const NOUNS = ["invoices", "sessions", "webhooks", "orders", "uploads", "reports", "accounts", "refunds", "alerts"];
const COMPLEXITIES = ["small", "medium", "large", "xlarge", "medium"];
const PRIORITIES = ["low", "medium", "high"];

const componentOf = (n: number): string => `component${Math.floor(n / PER_COMPONENT)}`;
const cycle = (words: string[], n: number): string => words[n % words.length] ?? "";

/** The ticket at position `n`, from 0. Three in four depend on the one before. */
export function ticketAt(n: number) {
  const noun = cycle(NOUNS, n);
  const component = componentOf(n);
  return {
    key: String(n),
    title: `${cycle(VERBS, n)} ${noun} in ${component}`,
    description:
      `Customers report that ${noun} time out when ${component} is busy. Move the slow part behind a queue, ` +
      "keep the public interface as it is, and log each failure with the request's id.",
    complexity: cycle(COMPLEXITIES, n),
    priority: cycle(PRIORITIES, n),
    tags: [noun],
    acceptanceCriteria: [`A request for ${noun} is answered while the queue is full`, "Each failure is logged once"],
    steps: [
      { title: "Write the handler", files: [{ path: `src/${component}/${noun}-${n}.ts`, action: "create" }] },
      { title: "Cover the failures with tests" },
    ],
    testCommands: ["npm test"],
    dependsOn: n % CHAIN_LENGTH === 0 ? [] : [String(n - 1)],
  };
}

export type Backlog = Record<"get" | "next" | "search" | "claimAndComplete", Action>;

/** Plans `size` tickets through the tools, as an agent would. Nothing is analysed or vacuumed afterwards. */
export async function planTickets(
  client: Client,
  size: number,
  ticketOf = ticketAt,
): Promise<{ specificationId: string; ids: string[] }> {
  const ids: string[] = [];
  let specificationId = "";
  while (ids.length < size) {
    const about = { title: "A feature", description: "Part of the benchmark's backlog" };
    specificationId = (await client.call<{ id: string }>("create_specification", about)).id;
    await client.call("start_planning_session", { specificationId });
    for (const end = Math.min(size, ids.length + PER_SPECIFICATION); ids.length < end; ) {
      const tickets = Array.from({ length: Math.min(PER_IMPORT, end - ids.length) }, (_, n) =>
        ticketOf(ids.length + n),
      );
      const operation = { type: "import_plan", epics: [{ ...about, tickets }] };
      const args = { specificationId, operation };
      const { ticketIds } = await client.call<{ ticketIds: Record<string, string> }>("action_planning_session", args);
      ids.push(...tickets.map(({ key }) => ticketIds[key] ?? fail(`The import did not return ticket ${key}`)));
    }
    const { passed } = await client.call<{ passed: boolean }>("complete_planning_session", { specificationId });
    if (!passed) fail("The plan did not pass its gate");
  }
  return { specificationId, ids };
}

/** `get` also asks for the tickets in `otherIds`. */
export async function loadBacklog(client: Client, size: number, otherIds: string[] = []): Promise<Backlog> {
  const ids = (await planTickets(client, size)).ids.concat(otherIds);
  return {
    get: () => client.call("get", { type: "ticket", id: ids[randomInt(ids.length)] }),
    async next() {
      if ((await client.call<unknown[]>("get_next_actionable_tickets")).length === 0) fail("No ticket is ready");
    },
    async search() {
      const { total } = await client.call<{ total: number }>("search", { query: componentOf(randomInt(size)) });
      if (total !== PER_COMPONENT) fail(`The search found ${total} tickets`);
    },
    claimAndComplete: () => claimAndComplete(client),
  };
}

async function claimAndComplete(client: Client): Promise<void> {
  type Claim = { ticket: { id: string } | null; sessionId: string };
  const { ticket, sessionId } = await client.call<Claim>("start_work_session", { idempotencyKey: randomUUID() });
  await client.call("complete_work_session", {
    ticketId: ticket?.id ?? fail("No ticket is left to claim"),
    sessionId,
    summary: "Moved the slow part behind a queue",
    acceptanceCriteria: ["ac-0", "ac-1"].map((id) => ({ id, validated: true, evidence: "Covered by a test" })),
    tests: [{ command: "npm test", passed: true }],
    idempotencyKey: randomUUID(),
  });
}

function fail(message: string): never {
  throw new Error(message);
}
