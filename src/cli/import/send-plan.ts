// A plan may take several calls, each all or nothing. Until the last, its specification is in planning, where no agent
// can claim from it, and has a tag made from the plan. Importing the same plan again finds that tag and sends the rest.

import { present } from "../../base/errors.js";
import { MAX_PAGE } from "../../base/fields.js";
import { sha256 } from "../../base/ids.js";
import { LIMITS, MIB } from "../../base/limits.js";
import type { Page } from "../../base/page.js";
import type { Specification } from "../../domain/specifications/specification.js";
import type { PlanEpicInput } from "../../domain/tickets/input.js";
import { CommandError } from "../output.js";
import type { Report } from "../progress.js";
import type { Server } from "../remote/server.js";
import { bytesOf, type Plan, ticketsOf } from "./plan.js";

const PART_BYTES = 4 * MIB;

interface Titled {
  id: string;
  title: string;
}

/** The ids of the plan's first epics and first tickets: those that the server has. */
interface Stored {
  epicIds: string[];
  ticketIds: string[];
}

/** Gives the specification's id. */
export async function sendPlan(server: Server, plan: Plan, report: Report): Promise<string> {
  const { epics: _, tags = [], ...fields } = plan;
  const mark = `importing-${sha256(JSON.stringify(plan)).slice(0, 12)}`;
  const open = await listAll<Pick<Specification, "id" | "tags">>(server, {
    type: "specifications",
    status: ["draft", "planning"],
    fields: ["tags"],
  });
  const { id: specificationId } =
    open.find((each) => each.tags.includes(mark)) ??
    (await server.tool<Specification>("create_specification", { ...fields, tags: [mark] }));
  const operate = (type: string, operation: object): Promise<unknown> =>
    server.tool("action_planning_session", { specificationId, operation: { type, ...operation } });

  try {
    await server.tool("start_planning_session", { specificationId });
    const total = ticketsOf(plan).length;
    const stored: Stored = { epicIds: [], ticketIds: [] };
    for (;;) {
      await catchUp(server, specificationId, plan, stored);
      report(`Imported ${stored.ticketIds.length} of ${total} tickets`);
      const epics = nextPart(plan, stored);
      if (epics.length === 0) break;
      await operate("import_plan", { epics });
    }
    // Last, since a ticket may wait for one of a later part. Sending one twice changes nothing.
    const dependencies = dependenciesOf(plan, stored);
    if (dependencies.length > 0) await operate("create_dependencies", { dependencies });
    await operate("update_spec", tags.length > 0 ? { tags } : { clear: ["tags"] });
    return specificationId;
  } catch (error) {
    if (!(error instanceof CommandError)) throw error;
    throw new CommandError(
      `${error.message} The import stopped part of the way, and no agent can claim from ${specificationId}. ` +
        "Run the same command again to finish it.",
      { ...error.details, specificationId },
    );
  }
}

async function listAll<Item>(server: Server, request: object, from = 0): Promise<Item[]> {
  const items: Item[] = [];
  for (let offset: number | undefined = from; offset !== undefined; ) {
    const page: Page<Item> = await server.tool("list", { ...request, offset, limit: MAX_PAGE });
    items.push(...page.items);
    offset = page.nextOffset;
  }
  return items;
}

/** Reads what the server has beyond `stored`. Both lists come in the order in which they were sent. */
async function catchUp(server: Server, specificationId: string, plan: Plan, stored: Stored): Promise<void> {
  const kinds = [
    ["epics", plan.epics, stored.epicIds],
    ["tickets", ticketsOf(plan), stored.ticketIds],
  ] as const;
  for (const [type, planned, ids] of kinds) {
    for (const { id, title } of await listAll<Titled>(
      server,
      { type, specificationId, fields: ["title"] },
      ids.length,
    )) {
      if (title !== planned[ids.length]?.title) {
        throw new Error(`${specificationId} was edited before its import had ended. Archive it, and import again.`);
      }
      ids.push(id);
    }
  }
}

/** As much of what the server lacks as one call takes. */
function nextPart({ epics }: Plan, { epicIds, ticketIds }: Stored): PlanEpicInput[] {
  const part: PlanEpicInput[] = [];
  let [toSkip, entries, bytes] = [ticketIds.length, 0, 0];
  function fits(entry: object): boolean {
    bytes += bytesOf(entry);
    return ++entries === 1 || (entries <= LIMITS.ticketsPerImport && bytes <= PART_BYTES);
  }
  for (const [index, { tickets, ...head }] of epics.entries()) {
    const [epicId, rest] = [epicIds[index], tickets.slice(toSkip)];
    toSkip -= tickets.length - rest.length;
    if (epicId !== undefined && rest.length === 0) continue;
    if (epicId === undefined && !fits(head)) break;
    const taken = rest.map(({ dependsOn: _, ...ticket }) => ticket).filter(fits);
    part.push({ ...(epicId === undefined ? head : { epicId }), tickets: taken });
    if (taken.length < rest.length) break;
  }
  return part;
}

function dependenciesOf(plan: Plan, { ticketIds }: Stored): { ticketId: string; dependsOn: string[] }[] {
  const tickets = ticketsOf(plan).map((ticket, index) => ({ ...ticket, id: present(ticketIds[index]) }));
  const idsByKey = new Map(tickets.map(({ key, id }) => [key, id]));
  return tickets.flatMap(({ id, dependsOn = [] }) =>
    dependsOn.length === 0 ? [] : { ticketId: id, dependsOn: dependsOn.map((key) => present(idsByKey.get(key))) },
  );
}
