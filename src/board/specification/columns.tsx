import "./columns.css";
import type { ReactNode } from "react";
import { useEpics } from "../api/queries.js";
import type { Page, Specification, TicketStatus } from "../api/types.js";
import { usePages } from "../api/use-tool.js";
import { titlesById } from "../ui/fields.js";
import { Empty, PagedList } from "../ui/loaded.js";
import { StatusIcon } from "../ui/marks.js";
import { FilterInput, FilterSelect, useQueryString } from "../ui/query-string.js";
import { COMPLEXITIES, figure, PRIORITIES, TICKET_STATUSES } from "../words.js";
import { CARD_FIELDS, type CardTicket, TicketCard } from "./ticket-card.js";

const STATUSES: TicketStatus[] = ["pending", "ready", "active", "done"];

function Column({ status, filter }: { status: TicketStatus; filter: object }): ReactNode {
  const args = { ...filter, status: [status], fields: CARD_FIELDS };
  const tickets = usePages<Page<CardTicket>>("search", args, { keepPrevious: true });
  const total = tickets.data?.pages[0]?.total;
  return (
    <section className="column" aria-label={TICKET_STATUSES[status]}>
      <div className="row">
        <StatusIcon status={status} />
        <h2>{TICKET_STATUSES[status]}</h2>
        <span className="number">{total !== undefined && figure(total)}</span>
      </div>
      <div className="cards">
        <PagedList query={tickets} className="stack" empty="No tickets">
          {(ticket) => <TicketCard key={ticket.id} ticket={ticket} />}
        </PagedList>
      </div>
    </section>
  );
}

export function Columns({ specification }: { specification: Specification }): ReactNode {
  const [get] = useQueryString();
  const epics = useEpics(specification.id).data;
  if (specification.ticketCount === 0) return <Empty>No tickets yet. They appear here as an agent plans them.</Empty>;
  const only = (name: string): string[] | undefined => {
    const value = get(name);
    return value === undefined ? undefined : [value];
  };
  const filter = {
    ...{ specificationId: specification.id, query: get("q"), epicId: get("epic") },
    ...{ priority: only("priority"), complexity: only("size"), tags: only("tag") },
  };
  return (
    <>
      <search className="toolbar filters">
        <FilterInput name="q" label="Search tickets" />
        <FilterSelect name="epic" label="Epic" any="Any epic" of={titlesById(epics)} />
        <FilterSelect name="priority" label="Priority" any="Any priority" of={PRIORITIES} />
        <FilterSelect name="size" label="Size" any="Any size" of={COMPLEXITIES} />
        <FilterInput name="tag" label="Tag" />
      </search>
      <div className="columns">
        {STATUSES.map((status) => (
          <Column key={status} status={status} filter={filter} />
        ))}
      </div>
    </>
  );
}
