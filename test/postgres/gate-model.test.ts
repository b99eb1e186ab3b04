// Random uploads, proposals, decisions and completions on one API in two files. No acknowledged change is lost, no
// break lands that an admin did not accept, and from every state a ticket can be finished.
import fc from "fast-check";
import { expect, it } from "vitest";
import { petsApi } from "../harness/documents.js";
import { useService } from "../harness/service.js";

const service = useService();
const PET = "pet.json";
const PROMISED = ["id", "name", "age", "owner", "kind", "size", "colour", "weight"];

/** Dropping a promised field is breaking. Adding an optional one is not, and nor is dropping it, which is how one gets lost. */
const schemaOf = (fields) =>
  JSON.stringify({
    required: fields.filter((name) => PROMISED.includes(name)),
    properties: Object.fromEntries(fields.map((name) => [name, { type: "string" }])),
  });
const edited = (fields, { add, drop }) => [...fields.filter((name) => !drop.includes(name)), ...add];

async function newWorld() {
  const { agent, admin } = await service.newProject();
  const workspace = (client, operation, args) => client.attempt("workspace", { operation, ...args });
  async function read() {
    const { content, revision } = (await workspace(agent, "get", { path: PET })).result;
    return { fields: Object.keys(JSON.parse(content).properties), baseRevision: revision };
  }
  const put = (client, copy, edit, more = {}) =>
    workspace(client, "put", {
      path: PET,
      content: schemaOf(edited(copy.fields, edit)),
      baseRevision: copy.baseRevision,
      ...more,
    });
  await workspace(agent, "put", { path: PET, content: schemaOf(PROMISED) });
  await workspace(agent, "put", { path: "api.json", content: petsApi({ $ref: PET }) });

  /** An agent with a ticket, its own copy of the file, and what it means to change in that. */
  async function newWorker() {
    const contracts = [{ path: "api.json", role: "changes" }];
    const { ticket } = await agent.call("ticket", { operation: "create", title: "Change", contracts, claim: true });
    return { ticketId: ticket.id, copy: await read(), edit: undefined, approved: [] };
  }
  const listed = async ({ ticketId }) =>
    (await workspace(admin, "proposals")).result.items.find(({ ticket }) => ticket.id === ticketId);
  return { agent, admin, workspace, read, put, newWorker, listed, expected: PROMISED, outcomes: new Set() };
}

async function complete(world, worker) {
  const { error } = await world.agent.attempt("complete_work_session", { ticketId: worker.ticketId, summary: "Done" });
  world.outcomes.add(error?.code ?? (worker.approved.length > 0 ? "landed a break" : "landed"));
  if (error?.code === "breaking_change" && !worker.isDeclined)
    expect(await world.listed(worker), "it is listed").toBeDefined();
  if (error) return error.code;
  expect(worker.approved, "each break was approved").toEqual(
    expect.arrayContaining(worker.edit.drop.filter((name) => world.expected.includes(name))),
  );
  world.expected = edited(world.expected, worker.edit);
  return "done";
}

async function decide(world, worker, operation) {
  const digest = (await world.listed(worker))?.digest;
  const { error } = await world.workspace(world.admin, operation, {
    ticketId: worker.ticketId,
    reason: "Decided",
    digest,
  });
  if (digest) expect(error, "a listed digest works").toBeUndefined();
  if (!error)
    Object.assign(worker, {
      approved: operation === "approve" ? worker.edit.drop : [],
      isDeclined: operation === "decline",
    });
}

async function propose(world, worker, edit) {
  expect((await world.put(world.agent, worker.copy, edit, { ticketId: worker.ticketId })).error).toBeUndefined();
  Object.assign(worker, { edit, isDeclined: false });
}

async function merge(world, worker) {
  worker.copy = await world.read();
  if (worker.edit) await propose(world, worker, worker.edit);
}

const MOVES = {
  propose: (world, worker, edit) => propose(world, worker, edit),
  merge,
  approve: (world, worker) => decide(world, worker, "approve"),
  decline: (world, worker) => decide(world, worker, "decline"),
  async complete(world, worker) {
    if ((await complete(world, worker)) === "done") Object.assign(worker, await world.newWorker());
  },
  async upload(world, worker, edit, n) {
    const isAdmin = n % 3 === 0;
    const { error } = await world.put(
      isAdmin ? world.admin : world.agent,
      n % 2 ? worker.copy : await world.read(),
      edit,
    );
    if (error) return expect(error.code).toMatch(/conflict|breaking_change/);
    if (!isAdmin) expect(edit.drop.filter((name) => world.expected.includes(name))).toEqual([]);
    world.expected = edited(world.expected, edit);
  },
  /** Another document comes to return the schema, and a ticket guards it. */
  async guard({ agent, workspace }, _worker, _edit, n) {
    await workspace(agent, "put", { path: `other${n}.json`, content: petsApi({ $ref: PET }) });
    await agent.call("ticket", {
      operation: "create",
      title: "Reader",
      contracts: [{ path: `other${n}.json`, role: "uses" }],
    });
  },
};

it("loses no change, lands no unapproved break, and has no dead end", { timeout: 300_000 }, async () => {
  const name = fc.constantFrom(...Object.keys(MOVES), "propose", "propose", "complete", "complete", "approve");
  const outcomes = new Set();
  const property = fc.asyncProperty(
    fc.array(fc.tuple(name, fc.nat(1), fc.nat(999)), { minLength: 30, maxLength: 30 }),
    async (moves) => {
      const world = { ...(await newWorld()), outcomes };
      const workers = [await world.newWorker(), await world.newWorker()];
      const expectNothingLost = async () =>
        expect((await world.read()).fields.sort()).toEqual(world.expected.toSorted());
      for (const [step, [move, who, n]] of moves.entries()) {
        const edit = { add: [`field${step}`], drop: n % 5 < 3 ? [PROMISED[n % PROMISED.length]] : [] };
        await MOVES[move](world, workers[who], edit, n);
        await expectNothingLost();
      }
      for (const worker of workers) {
        worker.edit ??= { add: [], drop: [] };
        await merge(world, worker);
        if ((await complete(world, worker)) === "breaking_change") {
          await decide(world, worker, "approve");
          expect(await complete(world, worker)).toBe("done");
        }
        await expectNothingLost();
      }
    },
  );
  await fc.assert(property, { seed: 4747, numRuns: 6, unbiased: true, endOnFailure: true });
  expect([...outcomes].sort()).toEqual(["breaking_change", "conflict", "gate_failed", "landed", "landed a break"]);
});
