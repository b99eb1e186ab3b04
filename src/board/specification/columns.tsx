import "./columns.css";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useSession } from "../api/session.js";
import type { Page, Specification, TicketStatus } from "../api/types.js";
import { LARGEST_PAGE, usePages } from "../api/use-tool.js";
import { specificationPath } from "../paths.js";
import { Empty, Loaded, PagedList, ShowMore } from "../ui/loaded.js";
import { StatusIcon } from "../ui/marks.js";
import { useQueryString } from "../ui/query-string.js";
import { figure, TICKET_STATUSES } from "../words.js";
import { Filters, useFilter } from "./filters.js";
import { CARD_FIELDS, type CardTicket, TicketCard } from "./ticket-card.js";

interface Layout {
  filter: object;
  homeRepository?: string;
  statuses: TicketStatus[];
  /** Those of `statuses` that have a column only while they have a ticket. */
  optional: TicketStatus[];
}

function Column({ status, total, children }: { status: TicketStatus; total?: number; children: ReactNode }): ReactNode {
  return (
    <section className="column" aria-label={TICKET_STATUSES[status]}>
      <div className="row">
        <StatusIcon status={status} />
        <h2>{TICKET_STATUSES[status]}</h2>
        <span className="number">{total !== undefined && figure(total)}</span>
      </div>
      <div className="cards">{children}</div>
    </section>
  );
}

function PagedColumn({ status, filter, homeRepository, optional }: Layout & { status: TicketStatus }): ReactNode {
  const args = { ...filter, status: [status], fields: CARD_FIELDS };
  const tickets = usePages<Page<CardTicket>>("search", args, { keepPrevious: true });
  const total = tickets.data?.pages[0]?.total;
  if (!total && !tickets.error && optional.includes(status)) return null;
  return (
    <Column status={status} total={total}>
      <PagedList query={tickets} className="stack" empty="No tickets">
        {(ticket) => <TicketCard key={ticket.id} ticket={ticket} homeRepository={homeRepository} />}
      </PagedList>
    </Column>
  );
}

function ColumnByColumn(layout: Layout): ReactNode {
  return (
    <div className="columns">
      {layout.statuses.map((status) => (
        <PagedColumn key={status} status={status} {...layout} />
      ))}
    </div>
  );
}

/** Most specifications fit one page, so one request fills all their columns. */
function AllAtOnce({ filter, homeRepository, statuses, optional }: Layout): ReactNode {
  const args = { ...filter, status: statuses, fields: CARD_FIELDS };
  const tickets = usePages<Page<CardTicket>>("search", args, { limit: LARGEST_PAGE, keepPrevious: true });
  return (
    <Loaded query={tickets}>
      {({ pages }) => (
        <>
          <div className="columns">
            {statuses.map((status) => {
              const cards = pages.flatMap(({ items }) => items).filter((ticket) => ticket.status === status);
              if (cards.length === 0 && optional.includes(status)) return null;
              return (
                <Column key={status} status={status} total={cards.length}>
                  {cards.length === 0 && <Empty>No tickets</Empty>}
                  <ul className="stack">
                    {cards.map((ticket) => (
                      <TicketCard key={ticket.id} ticket={ticket} homeRepository={homeRepository} />
                    ))}
                  </ul>
                </Column>
              );
            })}
          </div>
          <ShowMore query={tickets} />
        </>
      )}
    </Loaded>
  );
}

export function Columns({ specification }: { specification: Specification }): ReactNode {
  const { id, status, ticketCount, cancelledTicketCount, repository } = specification;
  const [get] = useQueryString();
  const filter = useFilter(id);
  const { mergeGate } = useSession().project.settings;
  const total = ticketCount + cancelledTicketCount;
  const plan = <Link href={specificationPath(id, "plan")}>Go to the plan</Link>;
  if (total === 0)
    return (
      <Empty>No tickets yet. Add one, or let an agent plan them. {specification.kind === "feature" && plan}</Empty>
    );
  // A search finds a cancelled ticket too.
  const withCancelled = cancelledTicketCount > 0 && (get("cancelled") ?? get("q")) !== undefined;
  const layout: Layout = {
    filter,
    homeRepository: repository,
    statuses: ["pending", "ready", "active", "merging", "done", ...(withCancelled ? ["cancelled" as const] : [])],
    optional: mergeGate ? ["cancelled"] : ["merging", "cancelled"],
  };
  return (
    <>
      <Filters specification={specification} />
      {status === "planning" && (
        <p className="toolbar muted">Nobody can claim these tickets until the planning is complete. {plan}</p>
      )}
      {total <= LARGEST_PAGE ? <AllAtOnce {...layout} /> : <ColumnByColumn {...layout} />}
    </>
  );
}
