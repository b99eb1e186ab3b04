import { getTableName, is, sql } from "drizzle-orm";
import { PgTable } from "drizzle-orm/pg-core";
import { beforeAll, describe, expect, it } from "vitest";
import * as schema from "../src/db/schema/index.js";
import { TOOLS } from "../src/tools/registry.js";
import { breaking, petsApi } from "./harness/documents.js";
import { newForge } from "./harness/forges.js";
import { useIdentityProvider } from "./harness/identity-provider.js";
import { registeredClient } from "./harness/oauth.js";
import { readyPlan, ticket, touching } from "./harness/plans.js";
import { useService } from "./harness/service.js";

const provider = useIdentityProvider();
const service = useService(provider.variables);
/** These have no project column, and a test of their own. */
const SHARED = [schema.personSignIns, schema.oauthClients];
const TABLES = Object.values(schema).filter((value) => is(value, PgTable) && !SHARED.includes(value));
const SECRET = "zebrasecret";

/** A project with a row in every table, `mark` in all its text, and the ids by argument name. */
async function filledProject(mark) {
  const project = await service.newProject();
  const { agent, tokens } = project;
  const path = `${mark}.json`;
  await agent.call("workspace", { operation: "put", path, content: petsApi(), idempotencyKey: "a-key-of-16-chars" });
  const contracts = [{ path, role: "changes" }];
  const tickets = [
    ticket("a", { title: mark, contracts, ...touching("shared.ts") }),
    ticket("b", { title: `${mark} b`, dependsOn: ["a"] }),
  ];
  const { specificationId, epicId, ids, operate } = await readyPlan(agent, tickets);
  const { sessionId } = await agent.call("start_work_session", { agent: mark });
  await agent.call("workspace", { operation: "put", path, content: breaking(), ticketId: ids.a });
  await service.http(tokens.write, "POST", "/api/v1/work-sessions/token", { ticketId: ids.a, sessionId });
  await project.admin.call("workspace", { operation: "approve", ticketId: ids.a, reason: mark });
  await project.admin.call("workspace", { operation: "put", path, content: petsApi({ type: "object" }) });
  const { ticket: extra } = await agent.call("ticket", { operation: "create", title: "Extra", description: mark });
  await agent.call("ticket", { operation: "cancel", ticketId: extra.id, reason: mark });
  await agent.call("reopen_specification", { specificationId, reason: mark });
  const { id: blueprintId } = await operate("create_blueprint", { title: mark, content: mark });
  await operate("justify", { entityId: ids.b, check: "missing-tests", reason: mark });
  const { id: feedbackId } = await agent.call("feedback", { operation: "submit", category: "bug", summary: mark });
  await service.http(tokens.admin, "POST", "/api/v1/session");
  const email = `${mark}@example.com`;
  const { id: memberId } = (await project.asAdmin("POST", "/api/v1/members", { email, role: "admin" })).body;
  const board = await provider.signIn(service.url, email);
  await (await registeredClient(service.url, { client_name: mark })).connect(board);
  const [{ id: connectionId }] = (await board("GET", "/api/v1/connections")).body.items;
  const webhook = { url: service.url.replace("127.0.0.1", "localhost"), events: ["never.sent"] };
  const { id: webhookId } = (await project.asAdmin("POST", "/api/v1/webhooks", webhook)).body;
  // Its cursor moves on by itself, which would look like another project's doing.
  await service.database.run(`update webhooks set cursor = 1000000 where id = '${webhookId}'`);
  const forge = await newForge(project, "github");
  await forge.deliver({ type: "opened", commit: "a".repeat(40), title: mark });
  return {
    ...project,
    forgeId: forge.id,
    path,
    entities: {
      projectId: project.id,
      specificationId,
      epicId,
      ticketId: ids.b,
      heldId: ids.a,
      blueprintId,
      sessionId,
      feedbackId,
      webhookId,
      memberId,
      connectionId,
    },
  };
}

/** Which entities an argument can name. */
const TARGETS = {
  id: ["projectId", "specificationId", "epicId", "heldId", "blueprintId", "sessionId", "feedbackId"],
  scopeId: ["projectId", "specificationId", "epicId"],
  entityId: ["ticketId", "epicId", "blueprintId"],
  ticketId: ["ticketId", "heldId"],
  ...Object.fromEntries(
    ["ticketIds", "entityIds", "dependsOn", "afterTicketId", "discoveredFrom", "addDependsOn", "removeDependsOn"].map(
      (name) => [name, ["heldId"]],
    ),
  ),
  ...Object.fromEntries(
    ["projectId", "specificationId", "epicId", "blueprintId", "sessionId"].map((name) => [name, [name]]),
  ),
  blueprintIds: ["blueprintId"],
};

/** Arguments that fit a schema: the least that it needs, and each way to put one of the victim's ids into them. */
function argumentsFor(node, name, own, victim) {
  if (node.items)
    return argumentsFor(node.items, name, own, victim).map(({ value, foreign }) => ({ value: [value], foreign }));
  if (node.properties) {
    // An imported ticket's `source.id` is its name in another tool, and names nothing here.
    const nameOf = (key) => (name === "source" ? `source.${key}` : key);
    const options = Object.entries(node.properties).map(([key, inner]) => [
      key,
      argumentsFor(inner, nameOf(key), own, victim),
    ]);
    const needed = options.filter(
      ([key]) => node.required?.includes(key) || ["title", "beforePath", "afterPath"].includes(key),
    );
    const base = Object.fromEntries(needed.map(([key, [first]]) => [key, first.value]));
    const kinds = node.properties.type?.enum?.map((type) => ({ ...base, type })) ?? [base];
    const others = options.flatMap(([key, all]) =>
      all
        .filter(({ foreign }) => foreign)
        .flatMap(({ value }) => kinds.map((kind) => ({ value: { ...kind, [key]: value }, foreign: true }))),
    );
    return [...kinds.map((value) => ({ value })), ...others];
  }
  if (TARGETS[name])
    return [
      { value: own.entities[TARGETS[name][0]] },
      ...TARGETS[name].map((target) => ({ value: victim.entities[target], foreign: true })),
    ];
  if (/path$/i.test(name)) return [{ value: own.path }, { value: victim.path, foreign: true }];
  if (name === "query") return [{ value: "x" }, { value: SECRET, foreign: true }];
  const plain = { string: name === "url" ? "https://example.com/1" : "text", integer: 1, boolean: true }[
    node.type ?? "string"
  ];
  return [{ value: node.const ?? node.enum?.[0] ?? plain }];
}

const rowsOf = (projectId) =>
  service.database.asOwner(async (db) => {
    const all = {};
    for (const table of TABLES) {
      all[getTableName(table)] = (await db.select().from(table)).filter(
        (row) => (row.projectId ?? row.id) === projectId,
      );
    }
    return all;
  });

let victim;
beforeAll(async () => {
  victim = await filledProject(SECRET);
});

describe("tenants", () => {
  it("cannot reach each other through any operation of any tool", async () => {
    const before = await rowsOf(victim.id);
    const own = await filledProject("mine");
    const tried = [];
    for (const tool of TOOLS) {
      for (const action of tool.actions.values()) {
        const calls = argumentsFor(action.schema, tool.name, own, victim);
        // A write with only our own ids could take away what the later calls stand on.
        for (const { value, foreign } of calls.filter((call) => call.foreign || action.role === "read")) {
          const { result, error } = await own.admin.attempt(tool.name, value);
          const sent = JSON.stringify(value);
          const shown = JSON.stringify(result ?? error);
          const hidden = [SECRET, ...Object.values(victim.entities)].filter((text) => !sent.includes(text));
          // Our own later results may repeat the victim's path, which we have sent.
          const leaked = hidden.filter((text) => shown.replaceAll(victim.path, "").includes(text));
          expect([error?.code === "internal", leaked], sent).toEqual([false, []]);
          const namesForeignId = Object.values(victim.entities).some((id) => sent.includes(id));
          if (namesForeignId)
            expect(error?.code ?? "accepted", sent).toMatch(/not_found|invalid_arguments|invalid_state/);
          if (foreign) tried.push(error?.code);
        }
      }
    }
    expect(tried.filter((code) => code === "not_found").length).toBeGreaterThan(200);
    expect(await rowsOf(victim.id)).toEqual(before);
  });

  it("cannot reach each other through the routes", async () => {
    const { asAdmin } = await service.newProject();
    const [{ id }] = (await victim.asAdmin("GET", "/api/v1/tokens")).body.items;
    expect((await asAdmin("DELETE", `/api/v1/tokens/${id}`)).status).toBe(404);
    expect((await asAdmin("GET", `/api/v1/workspace/files/${victim.path}`)).status).toBe(404);
    expect((await asAdmin("GET", `/api/v1/forges/${victim.forgeId}/deliveries`)).status).toBe(404);
    expect((await asAdmin("DELETE", `/api/v1/forges/${victim.forgeId}`)).status).toBe(404);
    const { webhookId, memberId, connectionId } = victim.entities;
    expect((await asAdmin("PATCH", `/api/v1/members/${memberId}`, { role: "read" })).status).toBe(404);
    expect((await asAdmin("DELETE", `/api/v1/members/${memberId}`)).status).toBe(404);
    expect((await asAdmin("DELETE", `/api/v1/connections/${connectionId}`)).status).toBe(404);
    for (const list of ["members", "connections"]) {
      expect((await asAdmin("GET", `/api/v1/${list}?project=${victim.id}`)).body.items).toEqual([]);
    }
    expect((await asAdmin("POST", `/api/v1/webhooks/${webhookId}/test`)).status).toBe(404);
    expect((await asAdmin("DELETE", `/api/v1/webhooks/${webhookId}`)).status).toBe(404);
    expect((await asAdmin("GET", "/api/v1/webhooks")).body.items).toEqual([]);
    expect((await asAdmin("GET", "/api/v1/events")).body.items).toEqual([]);
    expect((await asAdmin("DELETE", `/api/v1/projects/${victim.id}`)).status).toBe(403);
  });
});

describe("the database", () => {
  it("shows a query that forgets its filter no row of another project, in any table", async () => {
    const { id } = await service.newProject();
    const victims = await rowsOf(victim.id);
    const { rows } = await service.database.asOwner((db) =>
      db.execute(sql`select tablename from pg_tables where schemaname = 'public'`),
    );
    expect(rows.map(({ tablename }) => tablename).sort()).toEqual(
      [...Object.keys(victims), ...SHARED.map(getTableName)].sort(),
    );
    for (const table of TABLES) {
      expect(victims[getTableName(table)], getTableName(table)).not.toEqual([]);
      const seen = await service.database.read(id, ({ db }) => db.select().from(table).execute());
      expect(
        seen.filter((row) => (row.projectId ?? row.id) !== id),
        getTableName(table),
      ).toEqual([]);
    }
    const search = ({ db }) =>
      db.execute(sql`select * from matching_tickets(to_tsquery('english', ${SECRET}))`).execute();
    expect([
      (await service.database.read(id, search)).rows.length,
      (await service.database.read(victim.id, search)).rows.length,
    ]).toEqual([0, 3]);
  });

  it("shows a project the sign-ins of its own members alone, and no registered client", async () => {
    const { id } = await service.newProject();
    const read = (projectId, table) => service.database.read(projectId, ({ db }) => db.select().from(table).execute());
    expect(await read(id, schema.personSignIns)).toEqual([]);
    expect(await read(victim.id, schema.personSignIns)).toMatchObject([{ email: `${SECRET}@example.com` }]);
    await expect(read(victim.id, schema.oauthClients)).rejects.toThrow(/permission denied/);
  });

  it("refuses a write into another project, and a row that points into one", async () => {
    const { id } = await service.newProject();
    const write = (work) => service.database.write(id, ({ db }) => work(db).execute());
    const { specificationId } = victim.entities;
    expect(await write((db) => db.update(schema.tickets).set({ title: "Mine" }).returning())).toEqual([]);
    expect(await write((db) => db.delete(schema.specifications).returning())).toEqual([]);
    const epic = { id: "epic_x", specificationId, position: 1, title: "Mine" };
    await expect(write((db) => db.insert(schema.epics).values({ ...epic, projectId: victim.id }))).rejects.toThrow(
      /row-level security/,
    );
    await expect(write((db) => db.insert(schema.epics).values({ ...epic, projectId: id }))).rejects.toThrow(
      /foreign key/,
    );
  });
});
