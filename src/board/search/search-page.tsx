import { type ReactNode, useEffect, useRef } from "react";
import { useSpecifications } from "../api/queries.js";
import type { Page as Paged, TicketWith } from "../api/types.js";
import { usePages, useTool } from "../api/use-tool.js";
import { Empty, Loaded, PagedList } from "../ui/loaded.js";
import { PriorityIcon, StatusIcon, TicketLink } from "../ui/marks.js";
import { Page } from "../ui/page.js";
import { FilterInput, useQueryString } from "../ui/query-string.js";

const FIELDS = ["ticketNumber", "title", "status", "priority", "blockReason", "specificationId"] as const;
const NO_MATCH = "No ticket matches.";

type Found = TicketWith<typeof FIELDS>;

function Result({ ticket }: { ticket: Found }): ReactNode {
  const specification = useSpecifications().data?.find(({ id }) => id === ticket.specificationId);
  return (
    <li className="row">
      <PriorityIcon priority={ticket.priority} />
      <StatusIcon status={ticket.status} blocked={ticket.blockReason !== undefined} />
      <TicketLink ticket={ticket} />
      <span className="grow" />
      <small className="truncate wide-only aside-text">{specification?.title}</small>
    </li>
  );
}

function ByNumber({ number }: { number: string }): ReactNode {
  const found = useTool<Found>("get", { type: "ticket", id: number, fields: FIELDS });
  return (
    <Loaded query={found} missing={<Empty>{NO_MATCH}</Empty>}>
      {(ticket) => (
        <ul className="rows">
          <Result ticket={ticket} />
        </ul>
      )}
    </Loaded>
  );
}

function ByWords({ query }: { query: string }): ReactNode {
  const found = usePages<Paged<Found>>("search", { query, fields: FIELDS }, { keepPrevious: true });
  return (
    <PagedList query={found} empty={NO_MATCH}>
      {(ticket) => <Result key={ticket.id} ticket={ticket} />}
    </PagedList>
  );
}

function Results({ query }: { query?: string }): ReactNode {
  if (!query) return <Empty>Search titles, descriptions, criteria and steps, or type a number such as #42.</Empty>;
  return /^#\d+$/.test(query) ? <ByNumber number={query} /> : <ByWords query={query} />;
}

export function SearchPage(): ReactNode {
  const [get] = useQueryString();
  const form = useRef<HTMLElement>(null);
  useEffect(() => form.current?.querySelector("input")?.focus(), []);
  return (
    <Page title="Search">
      <div className="content stack">
        <search ref={form} className="field">
          <FilterInput name="q" label="Search every ticket" />
        </search>
        <Results query={get("q")} />
      </div>
    </Page>
  );
}
