import { TOOLS } from "../../src/tools/registry.js";
import { http } from "./client.js";

/** The read tools that `readEverything` leaves out, since they look at no stored data. */
const STATELESS = ["specdiff_explain_rule", "specdiff_list_rules", "specdiff_format"];

/** What every read tool answers about the sample project, by call, with the project's own id masked. */
export async function readEverything(url, token) {
  const answers = {};
  const called = new Set(STATELESS);
  const { id: projectId } = (await http(url, token, "GET", "/api/v1/project")).body;
  // A live claim's minutes grow with the clock.
  const masked = (text) =>
    text
      .replaceAll(projectId, "prj_own")
      .replaceAll(url, "")
      .replace(/"actualMinutes":[\d.]+/g, '"actualMinutes":0');
  async function read(name, args = {}) {
    const { status, text, body } = await http(url, token, "POST", `/api/v1/tools/${name}`, args);
    if (status !== 200) throw new Error(`${name} answered ${text}`);
    called.add(name);
    answers[masked(`${name} ${JSON.stringify(args)}`)] = JSON.parse(masked(text));
    return body;
  }

  // First, since it brings the stored verdicts up to date.
  await read("workspace", { operation: "proposals" });
  for (const type of ["project", "specification", "epic", "ticket", "blueprint", "work_session"]) {
    for (const { id } of (await read("list", { type: `${type}s`, limit: 200 })).items) {
      await read("get", { type, id });
      if (type === "ticket") await read("list", { type: "comments", ticketId: id });
      if (type !== "specification") continue;
      await read("get_critical_path", { specificationId: id });
      await read("get_dependency_tree", { specificationId: id });
      await read("review_specification", { specificationId: id, action: "show" });
      await read("action_planning_session", { specificationId: id, operation: { type: "get_planning_status" } });
    }
  }
  for (const type of ["implementation", "time", "blockers", "sessions", "activity", "attention"]) {
    await read("get_report", { type, scope: "project", scopeId: projectId, limit: 200 });
  }
  for (const query of ["pets", "PetService", "宠物", "care"]) await read("search", { query });
  for (const glob of ["src/re*.ts", "src/recorded.ts"]) await read("search", { files: [glob] });
  await read("get_next_actionable_tickets", { orderBy: "critical_path" });
  await read("get_blocked_tickets");
  for (const { id } of await read("feedback", { operation: "list" })) await read("feedback", { operation: "get", id });
  for (const { revision } of (await read("workspace", { operation: "history" })).items) {
    for (const { path } of (await read("workspace", { operation: "list", revision })).items) {
      await read("workspace", { operation: "get", path, revision });
    }
  }
  const path = "api/openapi.json";
  await read("specdiff_compare", { beforePath: path, afterPath: path, beforeRevision: 2, afterTicketId: "#3" });

  const reads = TOOLS.filter(({ actions }) => [...actions.values()].some(({ role }) => role === "read"));
  const missed = reads.filter(({ name }) => !called.has(name));
  if (missed.length > 0) throw new Error(`Add a call of ${missed.map(({ name }) => name)} to readEverything`);
  return answers;
}
