import { FileCode } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { ContractReport } from "../api/types.js";
import { comparisonPath } from "../paths.js";
import { Badge } from "../ui/marks.js";
import { counted } from "../words.js";
import { ChangeList } from "./change-list.js";

function Standing({ passed, needsApproval, approval }: ContractReport): ReactNode {
  if (needsApproval) return <Badge tone="warning">Needs approval</Badge>;
  if (approval) return <Badge tone="accent">Approved</Badge>;
  return passed ? <Badge tone="success">Compatible</Badge> : <Badge tone="danger">Breaks clients</Badge>;
}

function Report({ ticketNumber, report }: { ticketNumber: number; report: ContractReport }): ReactNode {
  const { path, approval, comparedWith, landedIn, summary, changes } = report;
  const after = landedIn === undefined ? { ticket: ticketNumber } : { to: landedIn };
  return (
    <div className="stack">
      <div className="row wrap">
        <FileCode className="neutral" />
        <strong>{path}</strong>
        <Standing {...report} />
        <small>{landedIn === undefined ? `against revision ${comparedWith}` : `landed in revision ${landedIn}`}</small>
      </div>
      {approval && (
        <p className="muted">
          Approved by {approval.by}: {approval.reason}
        </p>
      )}
      {summary.total === 0 && <p className="muted">No changes.</p>}
      <ChangeList changes={changes} summary={summary} />
      {summary.total > changes.length && (
        <Link href={comparisonPath({ path, from: comparedWith, ...after })}>
          See all {counted(summary.total, "change")}
        </Link>
      )}
    </div>
  );
}

export function ContractReports({
  ticketNumber,
  reports,
}: {
  ticketNumber: number;
  reports: ContractReport[];
}): ReactNode {
  if (reports.length === 0) return null;
  return (
    <div className="sections">
      {reports.map((report) => (
        <Report key={report.path} ticketNumber={ticketNumber} report={report} />
      ))}
    </div>
  );
}
