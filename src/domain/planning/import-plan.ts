import { present, Refusal } from "../../base/errors.js";
import { newId } from "../../base/ids.js";
import { LIMITS } from "../../base/limits.js";
import { counted } from "../../base/text.js";
import { recordEvent } from "../core/record-event.js";
import type { Writer } from "../core/tenant.js";
import { getEpic } from "../specifications/epic.js";
import type { Specification } from "../specifications/specification.js";
import type { ImportedEpicInput } from "../tickets/imported-input.js";
import { requireNewSources } from "../tickets/sources.js";
import { insertEpics, type NewEpic } from "./epics.js";
import { keepPlanSound } from "./gate/keep-sound.js";
import { type Draft, insertTickets } from "./insert-tickets.js";
import { type BlanketWaiver, waiveFindings } from "./justify.js";

export interface ImportedPlan {
  epicIds: string[];
  /** By key. A ticket without a key is not listed. */
  ticketIds: Record<string, string>;
  ticketNumbers: Record<string, number>;
  /** The numbers of all the new tickets run from `first` to `last`, in the order of the call. */
  numbers?: { first: number; last: number };
}

export async function importPlan(
  tx: Writer,
  specification: Specification,
  { epics, waive }: { epics: ImportedEpicInput[]; waive?: BlanketWaiver },
): Promise<ImportedPlan> {
  const count = epics.reduce((sum, epic) => sum + (epic.tickets?.length ?? 0), 0);
  if (count > LIMITS.ticketsPerImport) {
    throw new Refusal(
      "limit_exceeded",
      `One import_plan takes at most ${LIMITS.ticketsPerImport} tickets, and this has ${count}. Send it in parts: ` +
        "a later part names earlier tickets by id, and an earlier epic by epicId.",
      { limit: LIMITS.ticketsPerImport },
    );
  }
  const fresh: NewEpic[] = [];
  const epicIds: string[] = [];
  for (const [index, { epicId, title, description }] of epics.entries()) {
    if (epicId !== undefined && title === undefined && description === undefined) {
      await getEpic(tx, epicId, specification.id).catch((error) => {
        throw error instanceof Refusal ? error.at(`epics[${index}]`) : error;
      });
    } else if (epicId === undefined && title !== undefined) {
      fresh.push({ id: newId("epic"), title, description });
    } else {
      const message =
        "give a title and a description for a new epic, or only an epicId to add tickets to one that exists.";
      throw new Refusal("invalid_arguments", message).at(`epics[${index}]`);
    }
    epicIds.push(epicId ?? present(fresh.at(-1)).id);
  }
  await insertEpics(tx, specification.id, fresh);

  const drafts = epics.flatMap(({ tickets = [] }, e) =>
    tickets.map((ticket, t) => ({ ...ticket, epicId: present(epicIds[e]), place: `epics[${e}].tickets[${t}]` })),
  );
  drafts.forEach(requireSoundPast);
  await requireNewSources(
    tx,
    specification.id,
    drafts.flatMap(({ source }) => source ?? []),
  );
  const created = await insertTickets(tx, specification, drafts);
  const ticketIds = created.map(({ id }) => id);
  if (waive) await waiveFindings(tx, specification, waive, [...fresh.map(({ id }) => id), ...ticketIds]);
  await keepPlanSound(tx, specification, { created: ticketIds });
  const summary = `Imported ${counted(fresh.length, "epic")} and ${counted(count, "ticket")} into ${specification.title}`;
  recordEvent(tx, "plan.imported", specification, summary, { epics: fresh.length, tickets: count });
  const keyed = drafts.flatMap(({ key }, index) => (key === undefined ? [] : { key, ...present(created[index]) }));
  const first = created.at(0);
  const last = created.at(-1);
  return {
    epicIds,
    ticketIds: Object.fromEntries(keyed.map(({ key, id }) => [key, id])),
    ticketNumbers: Object.fromEntries(keyed.map(({ key, ticketNumber }) => [key, ticketNumber])),
    numbers: first && last && { first: first.ticketNumber, last: last.ticketNumber },
  };
}

/** Only a new ticket can arrive closed, and only with the source by which a review tells it from work done here. */
function requireSoundPast({ closed, source, blockReason, place }: Draft): void {
  if (!closed) return;
  if (!source) {
    const message = "a closed ticket is history, so it needs its source: {format, name, id}. Or leave closed out.";
    throw new Refusal("invalid_arguments", message).at(place);
  }
  if (blockReason) throw new Refusal("invalid_arguments", "give closed or blockReason, not both.").at(place);
}
