import { readFile, stat } from "node:fs/promises";
import { parse } from "node:path";
import { counted } from "../../base/text.js";
import { DocumentError, parseDocument } from "../../diff/index.js";
import { MAX_BYTES, tooLarge } from "../../diff/parse/limits.js";
import type { PlanningStatus } from "../../domain/planning/planning-status.js";
import type { GateResult } from "../../domain/planning/session.js";
import { isObject } from "../../tools/core/repair.js";
import { cannot } from "../files.js";
import { messageOf, type Outcome } from "../output.js";
import { withProgress } from "../progress.js";
import { asProject } from "../remote/find-server.js";
import { type Plan, readPlan, ticketsOf } from "./plan.js";
import { sendPlan } from "./send-plan.js";
import { fromTaskMaster, type TaskMasterOptions } from "./task-master.js";
import { taskListsIn } from "./task-master-file.js";

const LINES_SHOWN = 20;

export interface ImportFlags extends TaskMasterOptions {
  title?: string;
  ready?: boolean;
  dryRun?: boolean;
}

export async function runImport(file: string, flags: ImportFlags): Promise<Outcome> {
  const { plan, notes } = await loadPlan(file, flags);
  const tickets = ticketsOf(plan);
  const counts = {
    epics: plan.epics.length,
    tickets: tickets.length,
    dependencies: tickets.reduce((sum, { dependsOn }) => sum + new Set(dependsOn).size, 0),
  };
  const size = `${counted(counts.epics, "epic")} and ${counted(counts.tickets, "ticket")}`;
  const lost = listed("Not carried over:", notes);
  if (flags.dryRun) {
    return { data: { ...counts, notes, plan }, lines: [`"${plan.title}" would get ${size}.`, ...lost] };
  }

  const server = asProject();
  return withProgress("Importing", async (report) => {
    const specificationId = await sendPlan(server, plan, report);
    report("Reviewing the plan");
    const { score, findings, ...review } = await (flags.ready
      ? server.tool<GateResult>("complete_planning_session", { specificationId })
      : server.tool<PlanningStatus>("action_planning_session", {
          specificationId,
          operation: { type: "get_planning_status" },
        }));
    const status = "specification" in review ? review.specification.status : review.status;
    const errors = findings.filter(({ severity }) => severity === "error").map(({ message }) => message);
    const complete = `specyard call complete_planning_session '${JSON.stringify({ specificationId })}'`;
    const lines = [
      `Imported ${size} as "${plan.title}" (${specificationId}).`,
      ...lost,
      ...listed("The planning gate finds these errors:", errors),
      "",
      ...(status === "planning"
        ? [
            `It is in planning. ${errors.length > 0 ? "Have an agent mend the errors; then" : "To"} open it for work:`,
            `  ${complete}`,
          ]
        : [`It is ${status}: agents can claim its tickets.`]),
    ];
    const data = { specificationId, status, ...counts, notes, score, findings };
    return { data, lines, failed: flags.ready && status === "planning" };
  });
}

function listed(heading: string, items: string[]): string[] {
  if (items.length === 0) return [];
  const more = items.length > LINES_SHOWN ? [`  and ${items.length - LINES_SHOWN} more, which --json lists`] : [];
  return ["", heading, ...items.slice(0, LINES_SHOWN).map((item) => `  ${item}`), ...more];
}

async function loadPlan(file: string, flags: ImportFlags): Promise<{ plan: Plan; notes: string[] }> {
  if ((await stat(file).catch(cannot("read", file))).size > MAX_BYTES) throw tooLarge(file);
  const bytes = await readFile(file).catch(cannot("read", file));
  try {
    // As a chat gives a plan.
    if (bytes.toString("utf8", 0, 100).trim().startsWith("```"))
      throw new Error("Remove the ``` lines around the plan.");
    const document = parseDocument(bytes, file);
    const lists = isObject(document) && !("epics" in document) ? taskListsIn(document) : [];
    if (!isObject(document) || !("epics" in document || lists.length > 0)) {
      throw new Error('It is neither a plan, which has "epics", nor a Task Master file, which has "tasks".');
    }
    if (lists.length === 0 && flags.tag !== undefined) throw new Error("--tag is for Task Master files. Leave it out.");
    const notes: string[] = [];
    const fields = lists.length > 0 ? fromTaskMaster(lists, flags, notes) : document;
    return { plan: readPlan({ ...fields, title: flags.title ?? fields.title ?? parse(file).name }, notes), notes };
  } catch (error) {
    if (!(error instanceof DocumentError)) throw new Error(`${file}: ${messageOf(error)} Nothing was imported.`);
    // The parser's advice is about API documents.
    throw new Error(error.message.replace("an OpenAPI document or a JSON Schema", "a plan"));
  }
}
