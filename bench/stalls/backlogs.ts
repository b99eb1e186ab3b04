import type { Client } from "../rig/client.js";
import {
  claim,
  download,
  EVIDENCE,
  inTurn,
  newPlan,
  rest,
  type Scenario,
  type Step,
  ticket,
  times,
} from "./scenario.js";

/** Every read that may touch many tickets, at its largest page. */
async function readEverything(client: Client, step: Step, specificationId: string): Promise<void> {
  const limit = 200;
  const reads: [string, object][] = [
    ["list", { type: "tickets", fields: ["title"], limit }],
    ["list", { type: "tickets", limit }],
    ["list", { type: "work_sessions", limit }],
    ["list", { type: "specifications", limit }],
    ["search", { query: "ticket", limit }],
    ["search", { files: times(20, (n) => `${"**/".repeat(160)}${n}`) }],
    ["get", { type: "ticket", id: "#1" }],
    ["get", { type: "specification", id: specificationId }],
    ["get_next_actionable_tickets", { limit }],
    ["get_blocked_tickets", { limit }],
    ["get_critical_path", { specificationId, limit }],
    ["get_dependency_tree", { specificationId, limit }],
    ["get_dependency_tree", { specificationId, format: "mermaid", limit }],
    ["review_specification", { action: "show", specificationId, limit }],
    ...["implementation", "time", "blockers", "sessions", "activity"].map((type): [string, object] => [
      "get_report",
      { type, limit },
    ]),
  ];
  for (const [name, args] of reads) {
    const shown = JSON.stringify({ ...args, specificationId: undefined, limit: undefined }).slice(0, 45);
    await step(`\`${name}\` ${shown}`, () => download(client, `/api/v1/tools/${name}`, args));
  }
}

export const largeTickets: Scenario = async (client, step) => {
  const plan = await newPlan(client);
  const acceptanceCriteria = times(440, (n) => `${n} ${"The invoice is sent once. ".repeat(1225)}`);
  await step("Planning 40 tickets of 14 MB", () => inTurn(40, (n) => plan.add([ticket(n, { acceptanceCriteria })])));
  await step("Their gate", plan.pass);
  await readEverything(client, step, plan.specificationId);
  await step("A claim and a note", async () =>
    client.call("action_work_session", { ...(await claim(client, "#1")), notes: "Begun" }),
  );
};

export const densePlan: Scenario = async (client, step) => {
  const plan = await newPlan(client);
  const at = (n: number): object =>
    ticket(n, {
      dependsOn: n < 1000 ? [] : times(5, (back) => `#${n - 999 - (n % 1000) + ((n + back * 37) % 1000)}`),
      steps: [{ title: "Do it", files: [{ path: `src/a/b/c/d/e/f/g/h/${n % 50}.ts`, action: "modify" }] }],
    });
  await step("Planning 9,950 tickets with 45,000 dependencies", () =>
    inTurn(10, (part) => plan.add(times(part < 9 ? 1000 : 950, (n) => at(part * 1000 + n)))),
  );
  await step("Their gate", plan.pass);
  await readEverything(client, step, plan.specificationId);
  const session = await step("A claim", () => claim(client, "#1"));
  const discoveries = times(20, (n) => ({ summary: `Found ${n}`, followUp: ticket(`found${n}`, { key: undefined }) }));
  await step("20 follow-ups in one call", () => client.call("action_work_session", { ...session, discoveries }));
  await step("A completion", () => client.call("complete_work_session", { ...session, ...EVIDENCE }));
  await step("A claim by critical path", () => client.call("start_work_session", { orderBy: "critical_path" }));
  await step("The export", () => download(client, "/api/v1/export"));
};

export const fullImports: Scenario = async (client, step) => {
  const plan = await newPlan(client);
  const words = (n: number): string => times(1500, (word) => `w${(n * 1500 + word).toString(36)}`).join(" ");
  await step("An import of 1,000 tickets of distinct words", () =>
    plan.add(times(1000, (n) => ticket(n, { description: words(n) }))),
  );
  const steps = (n: number): object[] =>
    times(48, (s) => ({
      title: `Step ${s}`,
      detail: "Do it",
      files: [{ path: `src/${n}/${s}.ts`, action: "create" }],
    }));
  await step("An import of 100,000 steps and files", () =>
    plan.add(times(1000, (n) => ticket(n + 1000, { steps: steps(n) }))),
  );
  await step("Their gate", plan.pass);
  await readEverything(client, step, plan.specificationId);
};

export const longHistories: Scenario = async (client, step) => {
  const plan = await newPlan(client);
  await plan.add([ticket("a")]);
  await plan.pass();
  await step("3,000 sessions on a ticket", () =>
    inTurn(3000, async () =>
      client.call("action_work_session", {
        ...(await claim(client, "#1")),
        notes: "No luck. ".repeat(50),
        release: true,
      }),
    ),
  );
  await step("Its claim", () => claim(client, "#1"));
  await step("2,000 specifications", () =>
    inTurn(2000, async () => {
      const small = await newPlan(client);
      await small.add([ticket("a"), ticket("b", { dependsOn: ["a"] })]);
      await small.pass();
    }),
  );
  await readEverything(client, step, plan.specificationId);
};

export const sharedSchemas: Scenario = async (client, step) => {
  const file = (path: string, schema: object) => ({ path, content: JSON.stringify(schema) });
  const referring = (count: number, to: (n: number) => string): object => ({
    type: "object",
    properties: Object.fromEntries(times(count, (n) => [`p${n}`, { $ref: to(n) }])),
  });
  const files = [
    ...times(4000, (n) => file(`leaf${n}.json`, { type: "string", title: `Leaf ${n}` })),
    file(
      "shared.json",
      referring(4000, (n) => `leaf${n}.json`),
    ),
    ...times(1000, (n) => file(`root${n}.json`, { ...referring(1, () => "shared.json"), title: `Root ${n}` })),
  ];
  await step("1,000 schemas that share 4,000 files", () =>
    rest(client, "POST", "/api/v1/workspace/revisions", { files }),
  );
  const plan = await newPlan(client);
  const contracts = (n: number): object[] => times(100, (c) => ({ path: `root${n * 100 + c}.json`, role: "uses" }));
  await step("Guarding them", async () => {
    await plan.add([
      ticket("edit", { contracts: [{ path: "leaf0.json", role: "changes" }] }),
      ...times(10, (n) => ticket(n, { contracts: contracts(n) })),
    ]);
    await plan.pass();
  });
  const session = await step("A claim", () => claim(client, "#1"));
  const edit = { operation: "put", ...file("leaf0.json", { type: "string", title: "Edited" }), ...session };
  // Whether so many comparisons fit the time limit depends on the machine.
  await step("One leaf edited", () =>
    client.call("workspace", edit).catch((error) => String(error).includes("limit_exceeded") || Promise.reject(error)),
  );
};

export const waiters: Scenario = async (client, step) => {
  const wait = (): Promise<unknown> => client.call("start_work_session", { waitSeconds: 5 });
  const plan = await newPlan(client);
  await plan.add([ticket("gate"), ...times(20, (n) => ticket(n, { dependsOn: ["gate"] }))]);
  await plan.pass();
  const session = await claim(client, "#1");
  await step("500 claims that wait, while 20 tickets become ready", () =>
    Promise.all([...times(500, wait), client.call("complete_work_session", { ...session, ...EVIDENCE })]),
  );
};
