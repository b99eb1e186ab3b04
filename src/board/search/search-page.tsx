import { type ReactNode, useEffect, useRef } from "react";
import { useSpecifications } from "../api/queries.js";
import type { Page as Paged, TicketWith } from "../api/types.js";
import { usePages, useTool } from "../api/use-tool.js";
import { isBlocked } from "../ticket/block.js";
import { titlesById } from "../ui/fields.js";
import { Empty, Loaded, PagedList } from "../ui/loaded.js";
import { PriorityIcon, StatusIcon, TicketLink } from "../ui/marks.js";
import { Page } from "../ui/page.js";
import { FilterInput, FilterSelect, useQueryString } from "../ui/query-string.js";
import { TICKET_STATUSES } from "../words.js";
import { RepositoryFilter } from "./repository-filter.js";

const FIELDS = [
  "ticketNumber",
  "title",
  "status",
  "priority",
  "blockReason",
  "awaitsApproval",
  "specificationId",
] as const;
const NO_MATCH = "No ticket matches.";

type Found = TicketWith<typeof FIELDS>;

function Result({ ticket }: { ticket: Found }): ReactNode {
  const specification = useSpecifications().data?.find(({ id }) => id === ticket.specificationId);
  return (
    <li className="row">
      <PriorityIcon priority={ticket.priority} />
      <StatusIcon status={ticket.status} blocked={isBlocked(ticket)} />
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

interface Filters {
  query?: string;
  repository?: string;
  specificationId?: string;
  status?: string[];
}

function Matching({ filters }: { filters: Filters }): ReactNode {
  const found = usePages<Paged<Found>>("search", { ...filters, fields: FIELDS }, { keepPrevious: true });
  return (
    <PagedList query={found} empty={NO_MATCH}>
      {(ticket) => <Result key={ticket.id} ticket={ticket} />}
    </PagedList>
  );
}

function Results(filters: Filters): ReactNode {
  if (!Object.values(filters).some(Boolean)) {
    return <Empty>Search titles, descriptions, criteria and steps, or type a number such as #42.</Empty>;
  }
  const [number] = /^#\d+$/.exec(filters.query ?? "") ?? [];
  return number ? <ByNumber number={number} /> : <Matching filters={filters} />;
}

export function SearchPage(): ReactNode {
  const [get] = useQueryString();
  const form = useRef<HTMLElement>(null);
  useEffect(() => form.current?.querySelector("input")?.focus({ preventScroll: true }), []);
  const specifications = titlesById(useSpecifications().data);
  const status = get("status");
  return (
    <Page title="Search">
      <div className="content stack">
        <search ref={form} className="stack">
          <div className="field">
            <FilterInput name="q" label="Search every ticket" />
          </div>
          <div className="row wrap">
            <FilterSelect name="status" label="Status" any="Any status" of={TICKET_STATUSES} />
            <FilterSelect name="specification" label="Specification" any="Any specification" of={specifications} />
            <RepositoryFilter />
          </div>
        </search>
        <Results
          query={get("q")}
          repository={get("repository")}
          specificationId={get("specification")}
          status={status ? [status] : undefined}
        />
      </div>
    </Page>
  );
}
