import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { request } from "node:http";
import { getTableName, is } from "drizzle-orm";
import { PgTable } from "drizzle-orm/pg-core";
import { beforeAll, describe, expect, it } from "vitest";
import { fillBacklog } from "../scripts/fixtures/sample-backlog.js";
import { fillProject } from "../scripts/fixtures/sample-project.js";
import * as schema from "../src/db/schema/index.js";
import { EXPORTED, LEFT_OUT } from "../src/domain/transfer/tables.js";
import { connect } from "./harness/client.js";
import { draftPlan, EVIDENCE, ticket } from "./harness/plans.js";
import { readEverything } from "./harness/read-everything.js";
import { useService } from "./harness/service.js";
import { OPERATOR_TOKEN } from "./harness/storage.js";

const service = useService();
const exportOf = async (token) => (await service.http(token, "GET", "/api/v1/export")).text;
const restore = (text, query = "") => service.http(OPERATOR_TOKEN, "POST", `/api/v1/restore${query}`, text);
const projectCount = async () => (await service.http(OPERATOR_TOKEN, "GET", "/api/v1/projects")).body.total;
const linesOf = (text) => text.trimEnd().split("\n");
const rowLinesOf = (text) => linesOf(text).slice(1, -1);

let original;
let file;
beforeAll(async () => {
  original = await service.newProject();
  await fillProject(service.url, original.tokens, 3600);
  await fillBacklog(service.url, original.tokens);
  file = await exportOf(original.tokens.admin);
});

/** The export with its records edited, under an end record that fits them. */
function resealed(edit) {
  const records = linesOf(file).slice(0, -1).map(JSON.parse);
  edit(records, (table) => records.find((record) => record.table === table).row);
  const body = records.map((record) => `${JSON.stringify(record)}\n`).join("");
  const sha256 = createHash("sha256").update(body).digest("hex");
  return body + JSON.stringify({ end: true, rows: records.length - 1, sha256 });
}

describe("an export", () => {
  it("takes each table of the schema, or leaves it out on purpose", () => {
    const tables = Object.values(schema).filter((value) => is(value, PgTable));
    const decided = [...EXPORTED.map(({ table }) => table), ...LEFT_OUT];
    expect(decided.map(getTableName).sort()).toEqual(tables.map(getTableName).sort());
  });

  it("of the sample project has a value in every exported column", () => {
    const records = rowLinesOf(file).map(JSON.parse);
    const isFilled = (value) => value !== null && value?.length !== 0;
    const empty = EXPORTED.flatMap(({ name, columns }) =>
      Object.keys(columns)
        .filter((column) => !records.some(({ table, row }) => table === name && isFilled(row[column])))
        .map((column) => `${name}.${column}`),
    );
    // Only an approval of release 1.0 has this, until it is first used.
    expect(empty).toEqual(["approvals.givenAtRevision"]);
  });

  it("holds no token and nothing of another project, and is an admin's to take", async () => {
    for (const token of Object.values(original.tokens)) {
      expect(file).not.toContain(token);
      expect(file).not.toContain(createHash("sha256").update(token).digest("hex"));
    }
    expect(rowLinesOf(await exportOf((await service.newProject()).tokens.admin))).toEqual([]);
    expect((await service.http(original.tokens.write, "GET", "/api/v1/export")).status).toBe(403);
    expect((await service.http(original.tokens.admin, "POST", "/api/v1/restore", file)).status).toBe(403);
  });
});

describe("a restored project", () => {
  it("answers every read tool as the original beside it does, and exports the same rows", async () => {
    const { project, tokens } = (await restore(file)).body;
    expect(project.id).not.toBe(original.id);
    expect(await readEverything(service.url, tokens.admin)).toEqual(
      await readEverything(service.url, original.tokens.admin),
    );
    expect(rowLinesOf(await exportOf(tokens.admin))).toEqual(rowLinesOf(file));
  });

  it("carries on its claims, ticket numbers, revisions and event ids, and leaves the original alone", async () => {
    const { project, tokens } = (await restore(file, "?name=Copy")).body;
    expect(project.name).toBe("Copy");
    const agent = await connect(service.url, tokens.write);
    const { latest } = (await original.asAdmin("GET", "/api/v1/events")).body;
    const [session] = (await agent.call("list", { type: "work_sessions", ticketId: "#3" })).items;
    const done = await agent.call("complete_work_session", { ticketId: "#3", sessionId: session.id, ...EVIDENCE });
    expect(done.contracts).toMatchObject([{ landedIn: 10 }]);
    const { ids } = await draftPlan(agent, [ticket("new")]);
    expect((await agent.call("get", { type: "ticket", id: ids.new })).ticketNumber).toBe(16);
    const { items } = (await service.http(tokens.write, "GET", `/api/v1/events?after=${latest}`)).body;
    expect(items[0].id).toBe(latest + 1);
    expect(rowLinesOf(await exportOf(original.tokens.admin))).toEqual(rowLinesOf(file));
  });

  it("comes from a file that gained a byte-order mark, CRLF and blank lines", async () => {
    const { tokens } = (await restore(`\uFEFF${file.replaceAll("\n", "\r\n\r\n")}`)).body;
    expect(rowLinesOf(await exportOf(tokens.admin))).toEqual(rowLinesOf(file));
  });
});

describe("a bad file", () => {
  const withLines = (edit) => edit(linesOf(file)).join("\n");
  it.each([
    ["is empty", () => "", /does not start with an export's header/],
    ["is something else", () => "openapi: 3.1.0\n", /does not start with an export's header/],
    ["is cut off in its header", () => file.slice(0, 60), /cut off/],
    ["is cut off inside a line", () => file.slice(0, file.length / 2), /cut off/],
    ["is cut off between lines", () => withLines((lines) => lines.slice(0, -1)), /cut off/],
    ["lost a line", () => withLines((lines) => lines.toSpliced(5, 1)), /written with \d+ rows/],
    ["has a broken line", () => withLines((lines) => lines.with(5, "{oops")), /Line 6 .* not JSON/],
    ["was edited", () => file.replace("Too slow", "Too fast"), /checksum/],
    ["was joined to another", () => file + file, /goes on after its end/],
    ["is from a later release", () => file.replace('"version":2', '"version":3'), /version 3.*Upgrade/],
    ["has an unknown table", () => resealed((all) => all.push({ table: "tokens", row: {} })), /unknown table "tokens"/],
    ["has a wrong word", () => resealed((_, first) => Object.assign(first("tickets"), { priority: "x" })), /priority/],
    ["has a wrong shape", () => resealed((_, first) => Object.assign(first("tickets"), { steps: [1] })), /steps\[0\]/],
    ["has a NUL", () => resealed((_, first) => Object.assign(first("blueprints"), { title: "\0" })), /refuses line/],
    ["has an orphan", () => resealed((_, first) => Object.assign(first("proposals"), { ticketId: "x" })), /refuses/],
    ["repeats its last row", () => resealed((all) => all.push(all.at(-1))), /refuses .*duplicate/],
  ])("that %s is refused with the cause, and makes no project", async (_, make, cause) => {
    const before = await projectCount();
    expect((await restore(make())).body.error).toMatchObject({
      code: "invalid_document",
      message: expect.stringMatching(cause),
    });
    expect(await projectCount()).toBe(before);
  });
});

describe("a large project", () => {
  let large;
  beforeAll(async () => {
    large = await service.newProject();
    // Random, so that it stays larger than the socket's buffers when it is compressed.
    const content = JSON.stringify({ description: randomBytes(7 << 20).toString("base64") });
    await large.asAdmin("PUT", "/api/v1/workspace/files/large.json", content);
    await large.asAdmin("PUT", "/api/v1/workspace/files/small.json", "{}");
  });

  it("is not held up, nor changed in the file, by calls during a stalled download", async () => {
    const headers = { authorization: `Bearer ${large.tokens.admin}` };
    const [response] = await once(request(`${service.url}/api/v1/export`, { headers }).end(), "response");
    await large.agent.call("feedback", { operation: "submit", category: "bug", summary: "After the snapshot" });
    expect(response.complete).toBe(false);

    const { tokens } = (await restore(Buffer.concat(await response.toArray()))).body;
    const copy = await connect(service.url, tokens.write);
    expect(await copy.call("feedback", { operation: "list" })).toEqual([]);
    const read = async (token) => (await service.http(token, "GET", "/api/v1/workspace/files/large.json")).text;
    expect((await read(tokens.write)) === (await read(large.tokens.write))).toBe(true);
  });

  it("can be exported after downloads that were given up", async () => {
    const headers = { authorization: `Bearer ${large.tokens.admin}` };
    for (let attempt = 0; attempt < 2; attempt++) {
      const early = request(`${service.url}/api/v1/export`, { headers }).end();
      await once(early, "finish");
      await once(early.destroy(), "error");
    }
    for (let attempt = 0; attempt < 3; attempt++) {
      const [response] = await once(request(`${service.url}/api/v1/export`, { headers }).end(), "response");
      expect(response.destroy().statusCode).toBe(200);
    }
  });

  it("is not held up by a stalled upload, which makes no project when it breaks off", async () => {
    const before = await projectCount();
    const headers = { authorization: `Bearer ${OPERATOR_TOKEN}` };
    const upload = request(`${service.url}/api/v1/restore`, { method: "POST", headers });
    await new Promise((sent) => upload.write(file.slice(0, 5000), sent));
    expect((await large.agent.call("get", { type: "project" })).id).toBe(large.id);
    await once(upload.destroy(), "error");
    expect(await projectCount()).toBe(before);
  });
});
