import { counted } from "../../base/text.js";
import type { Server } from "../../client/server.js";
import { nextStepFor } from "../../domain/specifications/states.js";
import { asProject } from "../find-server.js";
import { andMore, type Outcome, section } from "../output.js";
import { type Report, withProgress } from "../progress.js";
import { findEarlier, importedFrom } from "./earlier.js";
import { gapsIn, passGate, type Review, reviewOf, tally, waiverFor } from "./gate.js";
import { type Loaded, type LoadOptions, loadSource } from "./load.js";
import { type PlannedTicket, ticketsOf } from "./plan.js";
import { sendPlan } from "./send-plan.js";

const LINES_SHOWN = 20;

export interface ImportFlags extends LoadOptions {
  ready?: boolean;
  dryRun?: boolean;
}

export async function runImport(path: string, flags: ImportFlags): Promise<Outcome> {
  const loaded = loadSource(path, flags);
  if (!flags.dryRun) {
    const server = asProject();
    return withProgress("Importing", (report) => importInto(server, path, loaded, flags, report));
  }
  const { plan, format, name, documents, notes } = loaded;
  if (plan.epics.length === 0) throw allFinished(path);
  const counts = countsOf(plan.epics.length, ticketsOf(plan));
  return {
    data: { format, source: name, ...counts, notes, plan, blueprints: documents },
    lines: [
      `"${plan.title}" would get ${sizeOf(counts)}, read as ${format}.`,
      ...statesOf(counts),
      ...listed("Not carried over:", notes),
    ],
  };
}

function allFinished(path: string): Error {
  return new Error(
    `${path}: Every task is done or cancelled. --keep-closed imports them as history, and --include-done as open tickets. Nothing was imported.`,
  );
}

async function importInto(
  server: Server,
  path: string,
  loaded: Loaded,
  flags: ImportFlags,
  report: Report,
): Promise<Outcome> {
  const { plan, format, notes } = loaded;
  const earlier = await findEarlier(server, loaded);
  if (plan.epics.length === 0 && !earlier.exists) throw allFinished(path);
  const fresh = ticketsOf(plan).filter((ticket) => !earlier.stored.has(ticket));
  const known = { format, source: earlier.name, alreadyImported: earlier.stored.size };
  const again = `${counted(earlier.stored.size, "ticket")} came from ${earlier.name} before.`;
  const afresh = "To import it once more, as another source, give --source <a new name>.";
  if (fresh.length === 0 && earlier.exists && !earlier.target) {
    const lines = [`Nothing is new. ${again} Their specification is archived. ${afresh}`];
    return { data: { status: "archived", ...known, ...countsOf(0, []), notes }, lines };
  }

  const waiver = waiverFor({ ...loaded, name: earlier.name });
  const sent = await sendPlan(server, loaded, earlier, flags.ready || earlier.hasWaivers ? waiver : undefined, report);
  const { id: specificationId, title } = sent.target;
  report("Reviewing the plan");
  let review = await reviewOf(server, specificationId);
  const ticketIds = (await importedFrom(server, earlier.name)).map(({ id }) => id);
  const gaps =
    review.status === "planning"
      ? gapsIn(review, waiver, new Set([specificationId, ...sent.epicIds, ...ticketIds]))
      : [];
  if (flags.ready && review.status === "planning")
    review = await passGate(server, specificationId, gaps, waiver?.reason);

  const { status, score, findings } = review;
  const counts = countsOf(sent.epics, fresh);
  const waived = review.waived.filter(({ waivedBecause }) => waivedBecause === waiver?.reason);
  const isNew = sent.target.id !== earlier.target?.id;
  const lines = [
    fresh.length === 0 && earlier.exists
      ? `Nothing is new for "${title}" (${specificationId}).`
      : `Imported ${sizeOf(counts)} ${isNew ? "as" : "into"} "${title}" (${specificationId}).`,
    ...(earlier.stored.size > 0 ? [fresh.length === 0 ? `${again} ${afresh}` : again] : []),
    ...statesOf(counts),
    ...listed("Not carried over:", notes),
    ...listed("Waived on the record, since the source does not have it:", tally(waived)),
    ...standingOf(specificationId, review, flags.ready ? [] : gaps),
  ];
  const data = { specificationId, status, ...known, ...counts, notes, score, findings, waived: waived.length };
  return { data, lines, failed: flags.ready && status === "planning" };
}

function countsOf(epics: number, tickets: PlannedTicket[]) {
  return {
    epics,
    tickets: tickets.length,
    dependencies: tickets.reduce((sum, { dependsOn }) => sum + new Set(dependsOn).size, 0),
    closed: tickets.filter(({ closed }) => closed).length,
    blocked: tickets.filter(({ blockReason }) => blockReason).length,
  };
}

type Counts = ReturnType<typeof countsOf>;

function sizeOf({ epics, tickets }: Counts): string {
  return `${counted(epics, "epic")} and ${counted(tickets, "ticket")}`;
}

function statesOf({ closed, blocked }: Counts): string[] {
  return [
    ...(closed > 0 ? [`Closed, as history: ${counted(closed, "ticket")}.`] : []),
    ...(blocked > 0
      ? [`Blocked until a person answers, since the source holds them back: ${counted(blocked, "ticket")}.`]
      : []),
  ];
}

/** The gate's errors, and what to do next. `gaps` are those that --ready would waive. */
function standingOf(id: string, { status, findings }: Review, gaps: Review["findings"]): string[] {
  if (status === "ready" || status === "in_progress")
    return ["", `It is ${status.replace("_", " ")}: agents can claim its tickets.`];
  if (status !== "planning") return ["", `It is ${status.replaceAll("_", " ")}. ${nextStepFor({ id, status })}`];
  const waivable = new Set(gaps);
  const errors = findings.filter(({ severity }) => severity === "error");
  const complete = `  specyard call complete_planning_session '${JSON.stringify({ specificationId: id })}'`;
  return [
    ...listed(
      "The planning gate finds these errors:",
      errors.map(({ message }) => message),
    ),
    "",
    `It is in planning. ${errors.length > 0 ? "Have an agent mend the errors; then" : "To"} open it for work:`,
    complete,
    ...(errors.some((error) => waivable.has(error))
      ? ["Or run this again with --ready, which waives what the source does not have."]
      : []),
  ];
}

function listed(heading: string, items: string[]): string[] {
  const more = andMore(items.length, LINES_SHOWN).map((line) => `${line}, which --json lists`);
  return section(heading, [...items.slice(0, LINES_SHOWN), ...more]);
}
