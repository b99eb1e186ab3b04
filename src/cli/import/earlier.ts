// What the server has of a source already.
import { present } from "../../base/errors.js";
import { sha256 } from "../../base/ids.js";
import { counted, someOf } from "../../base/text.js";
import { isClosed } from "../../base/vocabulary.js";
import type { Server } from "../../client/server.js";
import type { Specification } from "../../domain/specifications/specification.js";
import type { SourcedTicket } from "../../domain/tickets/sources.js";
import type { Format } from "./format-names.js";
import { matchTickets, type Source, ticketsOfSource } from "./identity.js";
import type { Loaded } from "./load.js";
import { type PlannedTicket, ticketsOf } from "./plan.js";

const STABLE_IDS: Format[] = ["beads", "github", "backlog-md"];
/** Such a file that shares no task with an earlier import is another plan, or another tag, and no later version. */
const ONE_PLAN_EACH: Format[] = ["plan", "task-master"];

export type Target = Pick<Specification, "id" | "title" | "status" | "tags" | "ticketCount" | "cancelledTicketCount">;

export interface Earlier {
  /** The source's name on the server. */
  name: string;
  stored: Map<PlannedTicket, SourcedTicket>;
  /** Where the new tickets go. Unset where that is a new specification. */
  target?: Target;
  /** Tickets of this source have been waived, so someone has said that it may start as it is. */
  hasWaivers: boolean;
  /** Some of its tasks, open or finished, have tickets. */
  exists: boolean;
}

/** The tag that a specification has until its first import has ended. */
export function markOf(name: string): string {
  return `importing-${sha256(name).slice(0, 12)}`;
}

export async function importedFrom(server: Server, nameEndsWith: string): Promise<SourcedTicket[]> {
  const pages: SourcedTicket[][] = [];
  for (let after: number | undefined = 0; after !== undefined; ) {
    const query: URLSearchParams = new URLSearchParams({ nameEndsWith, after: String(after) });
    const page: { items: SourcedTicket[]; cursor?: number } = await server.json("GET", `/api/v1/imported?${query}`);
    pages.push(page.items);
    after = page.cursor;
  }
  return pages.flat();
}

export async function findEarlier(server: Server, loaded: Loaded): Promise<Earlier> {
  const { plan, finished, format, ending, notes } = loaded;
  const tickets = ticketsOf(plan);
  const sourceOf = (ticket: PlannedTicket): Source => present(ticket.source);
  const sources = [...tickets.map(sourceOf), ...finished];
  const candidates = await importedFrom(server, ending ?? loaded.name);
  const all = ticketsOfSource(
    loaded.name,
    sources,
    ending ? candidates : candidates.filter(({ source }) => source.name === loaded.name),
  );
  const matches = matchTickets(sources, all, STABLE_IDS.includes(format));
  const name = all[0]?.source.name ?? loaded.name;

  const numbers = (some: Source[]): string => someOf(some.map((source) => `#${matches.get(source)?.ticketNumber}`));
  const ended = [...finished, ...tickets.filter(({ closed }) => closed).map(sourceOf)];
  const behind = ended.filter((source) => !isClosed(matches.get(source) ?? { status: "done" }));
  if (behind.length > 0)
    notes.push(
      `The closing of ${counted(behind.length, "ticket")} in the source (${numbers(behind)}). An import changes no ticket.`,
    );
  const retitled = sources.filter(
    (source) => (matches.get(source)?.source ?? source).fingerprint !== source.fingerprint,
  );
  if (retitled.length > 0)
    notes.push(`The new title of ${numbers(retitled)}. If this is another source, name it with --source.`);

  const fields = ["title", "status", "tags", "ticketCount", "cancelledTicketCount"];
  const specifications = (await server.all<Target>("list", { type: "specifications", fields })).filter(
    ({ status }) => status !== "archived",
  );
  // A ticket may have been moved, so the home of the source is where most of its tickets are.
  const kin = matches.size > 0 || ONE_PLAN_EACH.includes(format) ? matches.values() : all;
  const counts = new Map<string, number>();
  for (const { specificationId: id } of kin) counts.set(id, (counts.get(id) ?? 0) + 1);
  const [home] = specifications
    .filter(({ id }) => counts.has(id))
    .sort((a, b) => present(counts.get(b.id)) - present(counts.get(a.id)));
  return {
    name,
    stored: new Map(
      tickets.flatMap((ticket) => {
        const match = matches.get(sourceOf(ticket));
        return match ? [[ticket, match] as const] : [];
      }),
    ),
    target: specifications.find(({ tags }) => tags.includes(markOf(name))) ?? home,
    hasWaivers: all.some(({ hasWaiver }) => hasWaiver),
    exists: matches.size > 0,
  };
}
