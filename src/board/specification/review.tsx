import type { ReactNode } from "react";
import type { Dossier, Specification } from "../api/types.js";
import { usePages } from "../api/use-tool.js";
import { ContractReports } from "../changes/contract-reports.js";
import { Criteria, PullRequests, TestResults } from "../ticket/evidence.js";
import { Empty, Loaded, ShowMore } from "../ui/loaded.js";
import { Agent, StatusIcon, TicketLink } from "../ui/marks.js";
import { Prose } from "../ui/prose.js";
import { counted } from "../words.js";
import { ReviewDecision } from "./review-decision.js";

type Entry = Dossier["tickets"][number];

function Paths({ label, paths }: { label: string; paths: string[] }): ReactNode {
  if (paths.length === 0) return null;
  return (
    <p className="notice warning">
      <span>
        {label}: <code>{paths.join(", ")}</code>
      </span>
    </p>
  );
}

function TicketEvidence({ ticket }: { ticket: Entry }): ReactNode {
  const { files, status, agent, commit } = ticket;
  return (
    <li className="box stack">
      <div className="row">
        <StatusIcon status={status} />
        <h2 className="grow row">
          <TicketLink ticket={ticket} />
        </h2>
        {agent && (
          <small className="aside-text">
            <Agent name={agent} />
          </small>
        )}
      </div>
      <Prose text={ticket.summary} />
      <Criteria criteria={ticket.acceptanceCriteria} />
      <TestResults commands={[]} results={ticket.tests} />
      <PullRequests pullRequests={ticket.pullRequests} />
      <Paths label="Changed but not planned" paths={files.unplanned} />
      {status === "done" && <Paths label="Planned, but no change was reported" paths={files.untouched} />}
      <ContractReports ticketNumber={ticket.ticketNumber} reports={ticket.contractChanges} />
      {files.recorded.length > 0 && (
        <details>
          <summary className="muted">
            {counted(files.recorded.length, "file")} changed {commit && <code>{commit}</code>}
          </summary>
          <pre>{files.recorded.map(({ path, action }) => `${action.padEnd(9)}${path}`).join("\n")}</pre>
        </details>
      )}
    </li>
  );
}

export function Review({ specification }: { specification: Specification }): ReactNode {
  const args = { action: "show", specificationId: specification.id };
  const dossier = usePages<Dossier>("review_specification", args, { limit: 25 });
  if (specification.ticketCount === 0) return <Empty>There is nothing to review until the plan has tickets.</Empty>;
  return (
    <div className="content stack">
      <Loaded query={dossier}>
        {({ pages }) => {
          const tickets = pages.flatMap((page) => page.tickets);
          return (
            <>
              <ReviewDecision specification={specification} tickets={tickets} />
              <ul className="stack">
                {tickets.map((ticket) => (
                  <TicketEvidence key={ticket.id} ticket={ticket} />
                ))}
              </ul>
              <ShowMore query={dossier} />
            </>
          );
        }}
      </Loaded>
    </div>
  );
}
