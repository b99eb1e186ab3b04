// The address is completed as the page opens, so that whoever is sent it sees the same comparison later.
import { type ReactNode, useEffect, useEffectEvent } from "react";
import type { ContractReport, Page as Paged, Revision, TicketWith } from "../api/types.js";
import { useTool } from "../api/use-tool.js";
import type { Sides } from "../changes/source.js";
import { SelectField } from "../ui/fields.js";
import { Empty, Loaded, Loading } from "../ui/loaded.js";
import { Page } from "../ui/page.js";
import { useQueryString } from "../ui/query-string.js";
import { dayInWords } from "../words.js";
import { wholeNumber } from "./address.js";
import { Comparison } from "./comparison.js";
import { useHistory, useListing } from "./queries.js";
import { BrokenContract, Proposal } from "./standing.js";

/** Revisions are numbered without gaps, so each can be offered though only the newest have been read. */
function RevisionOptions({ history: { items, total } }: { history: Paged<Revision> }): ReactNode {
  const latest = items[0]?.revision ?? 0;
  return Array.from({ length: total }, (_, age) => latest - age).map((revision, age) => {
    const known = items[age];
    return (
      <option key={revision} value={revision}>
        Revision {revision}
        {known && ` · ${known.author} · ${dayInWords(known.createdAt)}`}
      </option>
    );
  });
}

function Choice({ sides, history }: { sides: Sides; history: Paged<Revision> }): ReactNode {
  const [get, change] = useQueryString();
  const { from, to, ticket } = sides;
  const path = get("path");
  const before = useListing(from);
  const after = useListing(to);
  const files = [...(before.data?.files ?? []), ...(after.data?.files ?? [])];
  const documents = files.filter(({ role }) => role === "document").map((file) => file.path);
  return (
    <>
      <div className="field-row">
        <SelectField label="Document" value={path ?? ""} onChange={(event) => change({ path: event.target.value })}>
          <option value="">All that changed</option>
          {[...new Set(path ? [...documents, path] : documents)].map((each) => (
            <option key={each} value={each}>
              {each}
            </option>
          ))}
        </SelectField>
        <SelectField label="From" value={from} onChange={(event) => change({ from: event.target.value })}>
          <RevisionOptions history={history} />
          {from === 0 && <option value={0}>The empty workspace</option>}
        </SelectField>
        <SelectField
          label="To"
          value={ticket ? "" : to}
          onChange={(event) => change({ to: event.target.value, ticket: "" })}
        >
          {ticket && <option value="">The proposal of #{ticket}</option>}
          <RevisionOptions history={history} />
        </SelectField>
      </div>
      {!ticket && <BrokenContract revision={to} />}
      <Loaded
        query={before.data ? after : before}
        missing={<Empty>There is no such revision, or it was pruned.</Empty>}
      >
        {() => <Comparison key={`${path} ${from} ${to} ${ticket}`} sides={sides} path={path} files={files} />}
      </Loaded>
    </>
  );
}

/** Writes the sides into the address, and shows them once they stand there. */
function Pinned({ sides, history }: { sides: Sides; history: Paged<Revision> }): ReactNode {
  const [get, change] = useQueryString();
  const { from, to, ticket } = sides;
  const wanted = { from: String(from), to: ticket ? undefined : String(to), ticket: ticket?.toString() };
  const isPinned = Object.entries(wanted).every(([name, value]) => get(name) === value);
  const pin = useEffectEvent(() => change(wanted));
  useEffect(() => {
    if (!isPinned) pin();
  }, [isPinned]);
  return isPinned ? <Choice sides={sides} history={history} /> : <Loading />;
}

const TICKET_FIELDS = ["ticketNumber", "title", "contractReports"] as const;

/** A reopened ticket proposes again. An address means the first proposal that had not landed by its revision. */
function reportMeant(reports: ContractReport[], from = Number.POSITIVE_INFINITY): ContractReport | undefined {
  const landing = ({ landedIn }: ContractReport): number => landedIn ?? Number.MAX_SAFE_INTEGER;
  const inOrder = reports.toSorted((a, b) => landing(a) - landing(b));
  return inOrder.find((report) => landing(report) > from) ?? inOrder.at(-1);
}

/** A proposal that has landed is a revision, and its address becomes that revision's. */
function OfTicket({ number, from, history }: { number: number; from?: number; history: Paged<Revision> }): ReactNode {
  const query = useTool<TicketWith<typeof TICKET_FIELDS>>("get", {
    type: "ticket",
    id: `#${number}`,
    fields: TICKET_FIELDS,
  });
  return (
    <Loaded query={query}>
      {(ticket) => {
        const report = reportMeant(ticket.contractReports ?? [], from);
        if (!report) return <Empty>#{number} has no proposal. It may have been withdrawn.</Empty>;
        const { comparedWith, landedIn } = report;
        if (landedIn !== undefined) return <Pinned sides={{ from: comparedWith, to: landedIn }} history={history} />;
        const base = from ?? comparedWith;
        return (
          <>
            <Proposal ticket={ticket} newerBase={base < comparedWith ? comparedWith : undefined} />
            <Pinned sides={{ from: base, to: base, ticket: number }} history={history} />
          </>
        );
      }}
    </Loaded>
  );
}

function Addressed({ history }: { history: Paged<Revision> }): ReactNode {
  const [get] = useQueryString();
  const from = wholeNumber(get("from"));
  const ticket = wholeNumber(get("ticket"));
  if (ticket) return <OfTicket number={ticket} from={from} history={history} />;
  if (history.total < 2) return <Empty>There is nothing to compare until there are two revisions.</Empty>;
  const latest = history.items[0]?.revision ?? 0;
  const to = wholeNumber(get("to")) || latest;
  return <Pinned sides={{ from: from || Math.max(latest - history.total + 1, to - 1), to }} history={history} />;
}

export default function ComparisonPage(): ReactNode {
  const [get] = useQueryString();
  const history = useHistory();
  // What was read on an earlier visit may not have the latest revision.
  const awaitsLatest = history.isFetching && !history.isFetchedAfterMount && !get("to");
  return (
    <Page title="Compare" parent={{ title: "Workspace", href: "/workspace" }}>
      <div className="content stack">
        <Loaded query={history}>
          {({ pages: [newest] }) => (newest && !awaitsLatest ? <Addressed history={newest} /> : <Loading />)}
        </Loaded>
      </div>
    </Page>
  );
}
