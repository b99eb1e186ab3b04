// What a review shows for each ticket, and for what was dropped.
import type { ReactNode } from "react";
import type { Dossier } from "../api/types.js";
import { ContractReports } from "../changes/contract-reports.js";
import { Commit, Criteria, MergedAs, PullRequests, TestResults } from "../ticket/evidence.js";
import { Source } from "../ticket/origin.js";
import { keyed } from "../ui/keyed.js";
import { Agent, Badge, StatusIcon, TicketLink } from "../ui/marks.js";
import { Section } from "../ui/page.js";
import { Prose } from "../ui/prose.js";
import { ShortList } from "../ui/short-list.js";
import { Ago } from "../ui/time.js";
import { counted, figure } from "../words.js";

export type Reviewed = Dossier["tickets"][number];

const DROPS: Record<Dossier["dropped"][number]["kind"], string> = {
  criterion: "Criterion removed",
  test: "Test removed",
  contract: "Contract removed",
  deleted: "Deleted",
  cancelled: "Cancelled",
  moved: "Moved away",
};

export function Dropped({ dropped, droppedTotal }: Pick<Dossier, "dropped" | "droppedTotal">): ReactNode {
  if (dropped.length === 0) return null;
  return (
    <Section title="Dropped" count={droppedTotal ?? dropped.length}>
      <ShortList>
        {keyed(dropped).map(([key, drop]) => (
          <li key={key} className="stack tight">
            <div className="row wrap in-full">
              <Badge tone="warning">{DROPS[drop.kind]}</Badge>
              {drop.kind === "deleted" ? `#${drop.ticketNumber} ${drop.title}` : <TicketLink ticket={drop} />}
              <small>
                by {drop.by}, <Ago at={drop.createdAt} />
              </small>
            </div>
            <Prose aside text={drop.text} />
          </li>
        ))}
      </ShortList>
      {droppedTotal && <small>Only the first {figure(dropped.length)} are shown.</small>}
    </Section>
  );
}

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

function Asked({ notes }: { notes: string[] }): ReactNode {
  if (notes.length === 0) return null;
  return (
    <div className="notice accent">
      <div className="stack tight">
        <strong>What was asked</strong>
        {keyed(notes).map(([key, note]) => (
          <Prose key={key} text={note} />
        ))}
      </div>
    </div>
  );
}

function TicketEvidence({ ticket }: { ticket: Reviewed }): ReactNode {
  const { files, status, agent, commit, source, mergedCommits } = ticket;
  return (
    <li className="box stack">
      <div className="row top in-full">
        <StatusIcon status={status} />
        <h2 className="grow">
          <TicketLink ticket={ticket} />
        </h2>
        {agent && (
          <small className="aside-text">
            <Agent name={agent} />
          </small>
        )}
      </div>
      <Asked notes={ticket.reviewNotes} />
      <Prose text={ticket.summary} />
      {ticket.noChange && (
        <p className="notice warning">Completed without a commit: its agent says that it needed none.</p>
      )}
      {source && (
        <p className={ticket.imported ? "notice warning" : "muted"}>
          <span>
            {ticket.imported ? "Closed before its import, so nothing here vouches for it: " : "Imported from "}
            <Source source={source} />
          </span>
        </p>
      )}
      <Criteria criteria={ticket.acceptanceCriteria} />
      <TestResults results={ticket.tests} />
      <PullRequests pullRequests={ticket.pullRequests} />
      <Paths label="Changed but not planned" paths={files.unplanned} />
      {status === "done" && <Paths label="Planned, but no change was reported" paths={files.untouched} />}
      <ContractReports ticketNumber={ticket.ticketNumber} reports={ticket.contractChanges} />
      <MergedAs commits={mergedCommits} />
      {files.recorded.length > 0 && (
        <details>
          <summary className="muted">
            {counted(files.recorded.length, "file")} changed {commit && <Commit hash={commit} />}
          </summary>
          <pre>{files.recorded.map(({ path, action }) => `${action.padEnd(9)}${path}`).join("\n")}</pre>
        </details>
      )}
    </li>
  );
}

/** A cancelled ticket has no evidence, and stands under what was dropped. */
export function Evidence({ tickets }: { tickets: Reviewed[] }): ReactNode {
  return (
    <ul className="stack">
      {tickets.map((ticket) => ticket.status !== "cancelled" && <TicketEvidence key={ticket.id} ticket={ticket} />)}
    </ul>
  );
}
