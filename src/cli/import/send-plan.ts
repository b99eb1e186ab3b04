// Sends what the server lacks of a plan, in calls that are each all or nothing. Since every ticket has its source, an
// import that was cut off is finished as any other is brought up to date: by running it again.

import { present } from "../../base/errors.js";
import { LIMITS } from "../../base/limits.js";
import { groupBy } from "../../base/lists.js";
import type { Server } from "../../client/server.js";
import { isRefused, ServerError } from "../../client/server-error.js";
import type { ImportedPlan } from "../../domain/planning/import-plan.js";
import type { BlanketWaiver } from "../../domain/planning/justify.js";
import type { Specification } from "../../domain/specifications/specification.js";
import { barOf, type Report } from "../progress.js";
import { type Earlier, markOf, type Target } from "./earlier.js";
import { operate } from "./gate.js";
import type { Loaded } from "./load.js";
import { inParts, type Part, type PlannedEpic } from "./parts.js";
import { type PlannedTicket, ticketsOf } from "./plan.js";

type Titled = { id: string; title: string };

export interface Sent {
  target: Target;
  /** How many are new. */
  epics: number;
  /** Of the plan's epics, new or not. */
  epicIds: string[];
}

/** The specification of an earlier import where that has room, else a new one. */
async function openTarget(server: Server, { plan }: Loaded, { target, name }: Earlier, more: number): Promise<Target> {
  const { epics: _, tags, ...fields } = plan;
  const hasRoom = target && target.ticketCount + target.cancelledTicketCount + more <= LIMITS.ticketsPerSpecification;
  const found = hasRoom
    ? target
    : await server.tool<Specification>("create_specification", { ...fields, tags: [markOf(name)] });
  if (found.status !== "draft") return found;
  await server.tool("start_planning_session", { specificationId: found.id });
  return { ...found, status: "planning" };
}

/** `waive` is for a plan that has passed the gate, and so takes no ticket that raises an error. */
export async function sendPlan(
  server: Server,
  loaded: Loaded,
  earlier: Earlier,
  waive: BlanketWaiver | undefined,
  report: Report,
): Promise<Sent> {
  const { plan } = loaded;
  const fresh = ticketsOf(plan).filter((ticket) => !earlier.stored.has(ticket));
  const target = await openTarget(server, loaded, earlier, fresh.length);
  const isFirst = target.tags.includes(markOf(earlier.name));
  const sender = new Sender(server, target.id, loaded, earlier);
  try {
    const missing = await sender.findEpics();
    const epics = missing.filter(
      ({ tickets }) => tickets.some((ticket) => !earlier.stored.has(ticket)) || (isFirst && tickets.length === 0),
    );
    const blueprintIds = isFirst || fresh.length > 0 ? await sender.sendDocuments() : [];
    let sent = 0;
    for (const part of inParts(epics, fresh)) {
      report(`Importing ${barOf(sent, fresh.length)} tickets`);
      await sender.sendPart(part, blueprintIds, target.status === "planning" ? undefined : waive);
      sent += part.tickets.length;
    }
    await sender.linkStoredToNew();
    if (isFirst)
      await operate(server, target.id, "update_spec", plan.tags?.length ? { tags: plan.tags } : { clear: ["tags"] });
    return { target, epics: epics.length, epicIds: [...sender.epicIds.values()] };
  } catch (error) {
    if (!(error instanceof ServerError)) throw error;
    const specificationId = target.id;
    const isStopped = error.details.code !== "gate_failed";
    const standing = target.status === "planning" ? `, and no agent can claim from ${specificationId}` : "";
    const advice = isStopped
      ? `The import stopped part of the way${standing}. Run the same command again to finish it.`
      : loaded.format === "plan"
        ? ""
        : "Or give --ready, which waives what the source does not have.";
    throw new ServerError(`${error.message} ${advice}`.trim(), { ...error.details, specificationId });
  }
}

class Sender {
  readonly epicIds = new Map<PlannedEpic, string>();
  /** Of the new tickets that have a key. */
  private readonly newIds = new Set<string>();
  private readonly idsByKey = new Map<string | undefined, string>();
  /** Those that nothing can wait for. */
  private readonly cancelled = new Set<string | undefined>();
  private readonly epicOf: Map<PlannedTicket, PlannedEpic>;

  constructor(
    private readonly server: Server,
    private readonly specificationId: string,
    private readonly loaded: Loaded,
    private readonly earlier: Earlier,
  ) {
    this.epicOf = new Map(loaded.plan.epics.flatMap((epic) => epic.tickets.map((ticket) => [ticket, epic] as const)));
    for (const ticket of this.epicOf.keys()) {
      const stored = earlier.stored.get(ticket);
      if (stored) this.idsByKey.set(ticket.key, stored.id);
      if ((stored?.status ?? ticket.closed?.as) === "cancelled") this.cancelled.add(ticket.key);
    }
  }

  private operate<Result>(type: string, fields: object): Promise<Result> {
    return operate(this.server, this.specificationId, type, fields);
  }

  private list(type: string): Promise<Titled[]> {
    return this.server.all("list", { type, specificationId: this.specificationId, fields: ["title"] });
  }

  /** An epic is known by its title, or after a renaming by its tickets. Returns those that are not there. */
  async findEpics(): Promise<PlannedEpic[]> {
    const byTitle = groupBy(await this.list("epics"), ({ title }) => title);
    const { epics } = this.loaded.plan;
    for (const epic of epics) {
      const namesake = byTitle.get(epic.title)?.shift();
      if (namesake) this.epicIds.set(epic, namesake.id);
    }
    const free = new Set([...byTitle.values()].flat().map(({ id }) => id));
    for (const epic of epics.filter((each) => !this.epicIds.has(each))) {
      const id = epic.tickets
        .map((ticket) => this.earlier.stored.get(ticket)?.epicId ?? "")
        .find((each) => free.has(each));
      if (id) this.epicIds.set(epic, id);
    }
    return epics.filter((epic) => !this.epicIds.has(epic));
  }

  /** Returns the ids of those that every ticket links to. */
  async sendDocuments(): Promise<string[]> {
    const { documents } = this.loaded;
    const stored = new Map(
      (documents.length > 0 ? await this.list("blueprints") : []).map(({ id, title }) => [title, id]),
    );
    const linkedIds: string[] = [];
    for (const { title, content, linked } of documents) {
      const id = stored.get(title) ?? (await this.operate<Titled>("create_blueprint", { title, content })).id;
      if (linked) linkedIds.push(id);
    }
    return linkedIds;
  }

  async sendPart(part: Part, blueprintIds: string[], waive: BlanketWaiver | undefined): Promise<void> {
    const keys = new Set(part.tickets.map(({ key }) => key));
    const referenceTo = (key: string): string | undefined => (keys.has(key) ? key : this.idsByKey.get(key));
    const byEpic = groupBy(part.tickets, (ticket) => this.epicOf.get(ticket));
    const toMake = new Set(part.epics);
    const included = this.loaded.plan.epics.filter((epic) => toMake.has(epic) || byEpic.has(epic));
    const epics = included.map((epic) => ({
      ...(toMake.has(epic) ? { title: epic.title, description: epic.description } : { epicId: this.epicIds.get(epic) }),
      tickets: byEpic.get(epic)?.map((ticket) => ({
        ...ticket,
        blueprintIds,
        source: { ...ticket.source, name: this.earlier.name },
        dependsOn: this.awaitedBy(ticket).map(referenceTo),
        discoveredFrom: ticket.discoveredFrom && (referenceTo(ticket.discoveredFrom) ?? this.lostOrigin(ticket)),
      })),
    }));
    const { epicIds, ticketIds } = await this.operate<ImportedPlan>("import_plan", { epics, waive });
    for (const [index, epic] of included.entries()) this.epicIds.set(epic, present(epicIds[index]));
    for (const [key, id] of Object.entries(ticketIds)) {
      this.idsByKey.set(key, id);
      this.newIds.add(id);
    }
  }

  private awaitedBy({ key, dependsOn = [] }: PlannedTicket): string[] {
    for (const gone of dependsOn.filter((each) => this.cancelled.has(each))) {
      this.loaded.notes.push(`The dependency of ${key} on ${gone}, whose ticket is cancelled.`);
    }
    return dependsOn.filter((each) => !this.cancelled.has(each));
  }

  private lostOrigin({ key, discoveredFrom }: PlannedTicket): undefined {
    this.loaded.notes.push(`That ${key} was discovered from ${discoveredFrom}, which was imported after it.`);
  }

  /** A task that was put in the middle of a list holds up those after it, unless they have been started. */
  async linkStoredToNew(): Promise<void> {
    const dependencies = [...this.earlier.stored].flatMap(([ticket, stored]) => {
      const ids = (ticket.dependsOn ?? []).flatMap((key) =>
        this.cancelled.has(key) ? [] : (this.idsByKey.get(key) ?? []),
      );
      const dependsOn = ids.filter((id) => this.newIds.has(id));
      const canWait = ["pending", "ready"].includes(stored.status) && stored.specificationId === this.specificationId;
      return canWait && dependsOn.length > 0 ? { ticketId: stored.id, dependsOn } : [];
    });
    if (dependencies.length === 0) return;
    await this.operate("create_dependencies", { dependencies }).catch((error) => {
      if (!isRefused(error, "cycle", "invalid_state")) throw error;
      this.loaded.notes.push(`The dependencies of earlier tickets on new ones. ${error.message}`);
    });
  }
}
