// Postgres counts what each transaction reads from each table and index. A hot call that reads more than a few
// entries of one has left its index, whatever the plan is called. Foreign-key checks and functions count too.
import { randomUUID } from "node:crypto";
import { describe, expect, it, vi } from "vitest";
import { eventually } from "../harness/eventually.js";
import { draftPlan, EVIDENCE, readyPlan, ticket, touching } from "../harness/plans.js";
import { query } from "../harness/query.js";
import { useService } from "../harness/service.js";
import { session } from "../harness/session.js";

const TICKETS = 2000;
const MOST_ROWS = 60;
const MOST_PAGES = 150;
/** Postgres plans a prepared statement five times before it may keep one plan for good. */
const REPEATS = 7;

const COUNTERS = `select relname as name, pg_stat_get_xact_tuples_returned(oid)::int as rows,
  pg_stat_get_xact_blocks_fetched(oid)::int as pages from pg_class where relnamespace = 'public'::regnamespace`;

/** What the transactions of `action` read, by table and index. */
async function readsOf(database, action) {
  const reads = {};
  async function tally({ db }, sign) {
    for (const { name, rows, pages } of (await db.execute(COUNTERS)).rows) {
      reads[name] = { rows: (reads[name]?.rows ?? 0) + sign * rows, pages: (reads[name]?.pages ?? 0) + sign * pages };
    }
  }
  const spies = ["read", "write"].map((method) => {
    const original = database[method].bind(database);
    return vi.spyOn(database, method).mockImplementation((projectId, work) =>
      original(projectId, async (scope, settings) => {
        await tally(scope, -1);
        const result = await work(scope, settings);
        await tally(scope, 1);
        return result;
      }),
    );
  });
  await action();
  for (const spy of spies) spy.mockRestore();
  return reads;
}

/** While an older transaction is open, in any database of the cluster, Postgres keeps the entries of replaced rows. */
async function olderTransactionsHaveEnded(url) {
  const [{ now }] = await query(url, "select pg_current_xact_id() as now");
  await eventually(() => query(url, "select where pg_snapshot_xmin(pg_current_snapshot()) > $1", [now])).toEqual([{}]);
}

const above = (reads, most) =>
  Object.entries(reads).filter(([, { rows, pages }]) => rows > most.rows || pages > most.pages);

const chained = (from, count) =>
  Array.from({ length: count }, (_, index) => from + index).map((n) =>
    ticket(`t${n}`, {
      title: `Mend widget${n}`,
      priority: ["low", "medium", "high"][n % 3],
      dependsOn: n % 2 === 1 ? [`t${n - 1}`] : [],
      ...touching(`src/${n}.ts`, "create"),
    }),
  );

const importMore = (plan, from) =>
  plan.operate("import_plan", {
    epics: [{ title: "More", description: "More tickets", tickets: chained(from, 1000) }],
  });

function hotCalls(agent, { specificationId, ids }) {
  async function work(filter) {
    const key = () => ({ idempotencyKey: randomUUID() });
    const { ticket, sessionId } = await agent.call("start_work_session", { ...filter, ...key() });
    await agent.call("action_work_session", { ticketId: ticket.id, sessionId, notes: "Half way", ...key() });
    await agent.call("complete_work_session", { ticketId: ticket.id, sessionId, ...EVIDENCE, ...key() });
  }
  const next = (args) => () => agent.call("get_next_actionable_tickets", args);
  return {
    "get by id": () => agent.call("get", { type: "ticket", id: ids.t9 }),
    "get by number": () => agent.call("get", { type: "ticket", id: "#9" }),
    search: () => agent.call("search", { query: "widget9" }),
    ...Object.fromEntries(
      ["complexity", "priority", "critical_path"].flatMap((orderBy) => [
        [`next by ${orderBy}`, next({ orderBy })],
        [`next by ${orderBy} in a specification`, next({ orderBy, specificationId })],
      ]),
    ),
    "claim, report and complete": () => work({}),
    "the same in a specification": () => work({ specificationId }),
  };
}

async function expectOnIndexes(service, calls) {
  await olderTransactionsHaveEnded(service.environment.DATABASE_URL);
  for (const [name, call] of Object.entries(calls)) {
    // The first call also clears the index entries that the rows' earlier versions left.
    await call();
    const reads = await readsOf(service.database, call);
    expect(reads.tickets.pages).toBeGreaterThan(0);
    expect.soft(above(reads, { rows: MOST_ROWS, pages: MOST_PAGES }), name).toEqual([]);
  }
}

/** This lock lets every call through, and keeps every other connection's ANALYZE out. */
const keepAnalyseOut = (url, tables) => session(url, `begin; lock ${tables} in share update exclusive mode`);

describe.each([
  ["with no statistics", false],
  ["with statistics from when the project was small, which the server renews", true],
])("%s", (_, isAnalysed) => {
  const service = useService();
  const run = (text) => query(service.environment.DATABASE_URL, text);

  it("keeps the hot calls and a large import on their indexes", async () => {
    const tables = (await run("select tablename from pg_tables where schemaname = 'public'")).map((t) => t.tablename);
    await run(tables.map((table) => `alter table ${table} set (autovacuum_enabled = off)`).join(";"));
    if (!isAnalysed) await keepAnalyseOut(service.environment.DATABASE_URL, tables);
    const { agent } = await service.newProject();

    // The connection makes its plans while the tables are nearly empty, and keeps them.
    const small = await readyPlan(agent, chained(0, 30));
    if (isAnalysed) await run("analyze");
    for (const call of Object.values(hotCalls(agent, small))) for (let n = 0; n < REPEATS; n++) await call();

    const large = await draftPlan(agent, chained(0, 1000));
    for (let from = 1000; from < TICKETS; from += 1000) {
      const reads = await readsOf(service.database, () => importMore(large, from));
      expect.soft(above(reads, { rows: 10_000, pages: 30_000 }), "import").toEqual([]);
    }
    await agent.call("complete_planning_session", { specificationId: large.specificationId });
    // A year's history, without a year's calls.
    await run(`
      insert into work_sessions (project_id, id, ticket_id, agent, token_id, status, lease_expires_at, base_revision)
        select project_id, 'ws_' || id, id, 'earlier', 'earlier', 'released', now(), 0 from tickets;
      insert into events (project_id, id, type, actor, summary)
        select project_id, 1000 + ticket_number, 'ticket.released', 'earlier', title from tickets;
      insert into idempotency_keys (project_id, key, arguments_hash, result) select project_id, id, id, '{}' from tickets`);
    await agent.call("feedback", { operation: "submit", category: "question", summary: "One more write" });
    const analysed = `select from pg_class where relname in ('tickets', 'work_sessions') and reltuples >= ${TICKETS / 2}`;
    await eventually(() => run(analysed), { timeout: 30_000, interval: 200 }).toHaveLength(isAnalysed ? 2 : 0);

    await expectOnIndexes(service, hotCalls(agent, large));
  });
});

describe("with statistics from just before a large plan's start was committed", () => {
  const service = useService();

  it("keeps the hot calls on their indexes, which look nearly empty", async () => {
    const url = service.environment.DATABASE_URL;
    await query(url, "alter table tickets set (autovacuum_enabled = off)");
    const holder = await keepAnalyseOut(url, ["tickets"]);
    const { agent } = await service.newProject();
    await readyPlan(agent, chained(0, 100));
    const large = await draftPlan(agent, chained(0, 1000));
    await importMore(large, 1000);

    const write = service.database.write.bind(service.database);
    vi.spyOn(service.database, "write").mockImplementationOnce((projectId, work) =>
      write(projectId, async (scope, settings) => {
        const result = await work(scope, settings);
        await holder.query("analyze tickets; commit");
        return result;
      }),
    );
    await agent.call("complete_planning_session", { specificationId: large.specificationId });
    vi.restoreAllMocks();
    const counted = "select reltuples from pg_class where relname = 'tickets_next_by_priority'";
    expect(await query(url, counted)).toEqual([{ reltuples: 50 }]);

    await expectOnIndexes(service, hotCalls(agent, large));
  });
});

describe("where Postgres favours parallel workers, as it does for a large table", () => {
  const service = useService();

  it("plans none", async () => {
    const { id } = await service.newProject();
    const plan = await service.database.read(id, async ({ db }) => {
      // The setting has the second name from Postgres 16 on.
      await db.execute(`select set_config(name, 'on', true) from pg_settings
        where name in ('force_parallel_mode', 'debug_parallel_query')`);
      return JSON.stringify((await db.execute("explain select title from tickets")).rows);
    });
    expect(plan).toContain("on tickets");
    expect(plan).not.toContain("Gather");
  });
});
