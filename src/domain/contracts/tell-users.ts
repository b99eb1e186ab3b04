import { and, asc, ne, sql } from "drizzle-orm";
import { unique } from "../../base/lists.js";
import { someOf, storable } from "../../base/text.js";
import type { Discovery } from "../../db/schema/index.js";
import { tickets } from "../../db/schema/index.js";
import { recordEvent } from "../core/record-event.js";
import type { Writer } from "../core/tenant.js";
import { isUnfinished } from "../tickets/status.js";
import { addDiscoveries } from "../tickets/thread.js";
import { labelOf, numberOf, placedTicket } from "../tickets/ticket.js";
import { ticketsAmong } from "../tickets/tickets-among.js";
import type { Verdict } from "./judge-changes.js";

const CHANGES_NAMED = 3;
const OPERATIONS_NAMED = 100;

/** What made a revision: a ticket, or someone's upload. */
interface Source {
  id?: string;
  name: string;
  revision: number;
}

/** "get /pets/{petId}" and "GET /pets/{id}" are one operation. */
function operationKey(operation: string): string {
  return operation
    .trim()
    .replace(/^\S+\s+/, (method) => `${method.trim().toUpperCase()} `)
    .replace(/\{[^}]*\}|(?<=\/):\w+/g, "{}");
}

/** What to tell a ticket that uses these operations, or all of them where it names none. */
function newsOf(source: Source, { path, broken }: Verdict): (used: string[] | null) => Discovery | undefined {
  const byKey = new Map(broken.map((entry) => [operationKey(entry[0]), entry]));
  const everywhere = byKey.get("");
  return (used) => {
    const hit = used
      ? unique(["", ...used.map(operationKey)]).flatMap((key) => [byKey.get(key)].filter((each) => each !== undefined))
      : broken;
    if (hit.length === 0) return undefined;
    const named = hit.slice(0, OPERATIONS_NAMED);
    const operations = everywhere ? (used ?? []).slice(0, OPERATIONS_NAMED) : named.map(([name]) => storable(name));
    const what = unique(named.flatMap(([, messages]) => messages)).slice(0, CHANGES_NAMED);
    const summary =
      `${source.name} made a breaking change to ${someOf(operations) || "the contract"} in ${path}. ` +
      `${what.join(" ")} Build against revision ${source.revision} or later.`;
    return { summary: storable(summary), files: [path], ticketId: source.id, operations };
  };
}

/** Gives a discovery to every unfinished ticket that uses an operation that has just been broken. */
export async function tellUsers(tx: Writer, source: Source, breaking: Verdict[]): Promise<void> {
  for (const verdict of breaking) {
    const { path } = verdict;
    const naming = sql`select ticket_id from ticket_paths
      where path = ${path} and project_id = ${tx.projectId} and origin = 'contract'`;
    const use = sql`jsonb_path_query_first(${tickets.contracts},
      '$[*] ? (@.path == $path && @.role == "uses")', jsonb_build_object('path', ${path}::text))`;
    const users = await tx.db
      .select({ ticket: placedTicket, used: sql<string[] | null>`${use} -> 'operations'` })
      .from(ticketsAmong(tx.projectId, naming))
      .where(and(isUnfinished(), ne(tickets.id, source.id ?? ""), sql`${use} is not null`))
      .orderBy(asc(tickets.ticketNumber));
    const newsFor = newsOf(source, verdict);
    const told = users.flatMap(({ ticket, used }) => [newsFor(used)].flatMap((news) => (news ? { ticket, news } : [])));
    await addDiscoveries(
      tx,
      told.map(({ ticket, news }) => [ticket.id, news]),
    );
    for (const { ticket } of told) {
      const data = { ...numberOf(ticket), path, revision: source.revision };
      recordEvent(tx, "contract.broken", ticket, `Told ${labelOf(ticket)} of a breaking change to ${path}`, data);
    }
  }
}
