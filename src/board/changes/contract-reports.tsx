import { FileCode } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import type { ComparisonPage, ContractReport } from "../api/types.js";
import { LARGEST_PAGE, usePages } from "../api/use-tool.js";
import { comparisonPath } from "../paths.js";
import { Failure, Loading, MoreButton, ShowMore } from "../ui/loaded.js";
import { Badge } from "../ui/marks.js";
import { counted } from "../words.js";
import { ChangeList } from "./change-list.js";
import { compareArguments, type Sides } from "./source.js";

function Standing({ passed, needsApproval, approval }: ContractReport): ReactNode {
  if (needsApproval) return <Badge tone="warning">Needs approval</Badge>;
  if (approval) return <Badge tone="accent">Approved</Badge>;
  return passed ? <Badge tone="success">Compatible</Badge> : <Badge tone="danger">Breaks clients</Badge>;
}

/** A report holds only its first changes, and a comparison has the rest. A few that the gate adds are in no comparison. */
function AllChanges({ report, sides, digest }: { report: ContractReport; sides: Sides; digest?: string }): ReactNode {
  const args = { beforePath: report.path, afterPath: report.path, ...compareArguments(sides) };
  const comparison = usePages<ComparisonPage>("specdiff_compare", args, {
    limit: LARGEST_PAGE,
    fixed: digest !== undefined,
    version: digest,
  });
  const known = new Set(report.changes.map(({ fingerprint }) => fingerprint));
  const compared = comparison.data?.pages.flatMap(({ changes }) => changes) ?? [];
  const changes = [...report.changes, ...compared.filter(({ fingerprint }) => !known.has(fingerprint))];
  return (
    <>
      <ChangeList changes={changes} summary={report.summary} document={report.path} sides={sides} />
      {comparison.isPending && <Loading />}
      <Failure error={comparison.error} retry={comparison.refetch} />
      <ShowMore query={comparison} />
    </>
  );
}

interface Props {
  ticketNumber: number;
  /** For a decision on these very changes. All show at once and stay, and no link leads away from what was typed. */
  digest?: string;
}

function Report({ ticketNumber, digest, report }: Props & { report: ContractReport }): ReactNode {
  const { path, approval, comparedWith: from, landedIn, summary, changes } = report;
  const [showsAll, setShowsAll] = useState(digest !== undefined);
  const isCut = summary.total > changes.length;
  const sides = landedIn === undefined ? { from, to: from, ticket: ticketNumber } : { from, to: landedIn };
  const when = landedIn === undefined ? `against revision ${from}` : `landed in revision ${landedIn}`;
  const address = comparisonPath({ path, from, to: landedIn, ticket: sides.ticket });
  return (
    <div className="stack">
      <div className="row wrap">
        <FileCode className="neutral" />
        <strong>{path}</strong>
        <Standing {...report} />
        <small>{digest ? when : <Link href={address}>{when}</Link>}</small>
      </div>
      {approval && (
        <p className="muted verbatim">
          Approved by {approval.by}: {approval.reason}
        </p>
      )}
      {summary.total === 0 && <p className="muted">No changes.</p>}
      {isCut && showsAll ? (
        <AllChanges report={report} sides={sides} digest={digest} />
      ) : (
        <ChangeList changes={changes} summary={summary} document={path} sides={sides} />
      )}
      {isCut && !showsAll && (
        <MoreButton onClick={() => setShowsAll(true)}>Show all {counted(summary.total, "change")}</MoreButton>
      )}
    </div>
  );
}

export function ContractReports({ reports, ...props }: Props & { reports: ContractReport[] }): ReactNode {
  if (reports.length === 0) return null;
  return (
    <div className="sections">
      {reports.map((report) => (
        <Report key={`${report.path} ${report.landedIn}`} report={report} {...props} />
      ))}
    </div>
  );
}
