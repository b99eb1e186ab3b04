// What a ticket shows for its work. The review shows the same.
import { Circle, CircleCheck, CircleSlash, CircleX, GitMerge, GitPullRequest } from "lucide-react";
import type { ReactNode } from "react";
import type { Check, Criterion, PullRequest, Ticket } from "../api/types.js";
import { ExternalLink } from "../ui/external-link.js";
import { Badge } from "../ui/marks.js";
import { Prose } from "../ui/prose.js";
import { Ago } from "../ui/time.js";

const VERDICTS = {
  yes: [CircleCheck, "success"],
  no: [CircleX, "danger"],
  waived: [CircleSlash, "warning"],
  open: [Circle, "neutral"],
} as const;

export function Verdict({ is, label }: { is: keyof typeof VERDICTS; label: string }): ReactNode {
  const [Icon, tone] = VERDICTS[is];
  return <Icon className={tone} role="img" aria-label={label} />;
}

export function CriterionVerdict({ validated, waivedBecause }: Criterion): ReactNode {
  if (validated) return <Verdict is="yes" label="Validated" />;
  return waivedBecause ? <Verdict is="waived" label="Waived" /> : <Verdict is="open" label="Not validated" />;
}

export function CriterionText({ description, evidence, waivedBecause }: Criterion): ReactNode {
  return (
    <>
      <Prose text={description} />
      <Prose aside text={evidence} />
      <Prose aside text={waivedBecause && `Waived: ${waivedBecause}`} />
    </>
  );
}

export function Criteria({ criteria }: { criteria: Criterion[] }): ReactNode {
  if (criteria.length === 0) return null;
  return (
    <ul className="checklist">
      {criteria.map((criterion) => (
        <li key={criterion.id} className="row top">
          <CriterionVerdict {...criterion} />
          <div className="grow">
            <CriterionText {...criterion} />
          </div>
        </li>
      ))}
    </ul>
  );
}

export function TestVerdict({ passed }: { passed?: boolean }): ReactNode {
  if (passed === undefined) return <Verdict is="open" label="Not run" />;
  return passed ? <Verdict is="yes" label="Passed" /> : <Verdict is="no" label="Failed" />;
}

/** A whole hash is cut to Git's usual length. Whatever else an agent gave stays as it is. */
export function Commit({ hash }: { hash: string }): ReactNode {
  return <code title={hash}>{/^[0-9a-f]{40,64}$/i.test(hash) ? hash.slice(0, 7) : hash}</code>;
}

export function MergedAs({ commits }: { commits: string[] }): ReactNode {
  if (commits.length === 0) return null;
  return (
    <p className="row wrap muted">
      <GitMerge /> Merged as{" "}
      {[...new Set(commits)].map((hash) => (
        <Commit key={hash} hash={hash} />
      ))}
    </p>
  );
}

/** Whose word a result is. */
export function Witness({ verified }: { verified: boolean }): ReactNode {
  return (
    <span className="row" title={verified ? "A pipeline or the runner saw this" : "The agent says so"}>
      <Badge tone={verified ? "success" : "neutral"}>{verified ? "verified" : "reported"}</Badge>
    </span>
  );
}

export function TestLine(props: { command: string; result?: { verified: boolean }; check?: Check }): ReactNode {
  const { command, result, check } = props;
  return (
    <>
      <div className="row wrap">
        <code>{command}</code>
        {result && <Witness verified={result.verified} />}
        {check && (
          <small>
            by {check.by} on <Commit hash={check.commit} />, <Ago at={check.at} />{" "}
            {check.url && <ExternalLink href={check.url}>Details</ExternalLink>}
          </small>
        )}
      </div>
      {check?.output && (
        <details>
          <summary className="muted">Output</summary>
          <pre>{check.output}</pre>
        </details>
      )}
    </>
  );
}

export function TestResults({ results }: { results: Ticket["testResults"] }): ReactNode {
  if (results.length === 0) return null;
  return (
    <ul className="checklist">
      {results.map((result) => (
        <li key={result.command} className="row top">
          <TestVerdict passed={result.passed} />
          <TestLine command={result.command} result={result} />
        </li>
      ))}
    </ul>
  );
}

export function placeOfPullRequest({ url, repository, number }: PullRequest): string {
  return repository ? `${repository}#${number}` : new URL(url).host;
}

export function PullRequests({ pullRequests }: { pullRequests: PullRequest[] }): ReactNode {
  if (pullRequests.length === 0) return null;
  return (
    <ul className="checklist">
      {pullRequests.map((each) => (
        <li key={each.id} className="row top">
          <GitPullRequest className="neutral" />
          <p className="grow">
            <ExternalLink href={each.url}>{each.title ?? each.url}</ExternalLink>{" "}
            {each.title && <small>{placeOfPullRequest(each)}</small>}
          </p>
        </li>
      ))}
    </ul>
  );
}
