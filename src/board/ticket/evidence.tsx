// What a ticket shows for its work. The review shows the same.
import { Circle, CircleCheck, CircleSlash, CircleX, GitPullRequest } from "lucide-react";
import type { ReactNode } from "react";
import type { Criterion, PullRequest, Ticket } from "../api/types.js";
import { ExternalLink } from "../ui/external-link.js";
import { Prose } from "../ui/prose.js";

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

function CriterionVerdict({ validated, waivedBecause }: Criterion): ReactNode {
  if (validated) return <Verdict is="yes" label="Validated" />;
  return waivedBecause ? <Verdict is="waived" label="Waived" /> : <Verdict is="open" label="Not validated" />;
}

export function Criteria({ criteria }: { criteria: Criterion[] }): ReactNode {
  if (criteria.length === 0) return null;
  return (
    <ul className="checklist">
      {criteria.map((criterion) => (
        <li key={criterion.id} className="row top">
          <CriterionVerdict {...criterion} />
          <div className="grow">
            <Prose text={criterion.description} />
            <Prose aside text={criterion.evidence} />
            <Prose aside text={criterion.waivedBecause && `Waived: ${criterion.waivedBecause}`} />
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

export function TestResults({ commands, results }: { commands: string[]; results: Ticket["testResults"] }): ReactNode {
  const passed = new Map(results.map((result) => [result.command, result.passed]));
  const all = [...new Set([...commands, ...passed.keys()])];
  if (all.length === 0) return null;
  return (
    <ul className="checklist">
      {all.map((command) => (
        <li key={command} className="row">
          <TestVerdict passed={passed.get(command)} />
          <code className="grow">{command}</code>
        </li>
      ))}
    </ul>
  );
}

export function PullRequests({ pullRequests }: { pullRequests: PullRequest[] }): ReactNode {
  if (pullRequests.length === 0) return null;
  return (
    <ul className="checklist">
      {pullRequests.map(({ id, url, title, repository, number }) => (
        <li key={id} className="row top">
          <GitPullRequest className="neutral" />
          <p className="grow">
            <ExternalLink href={url}>{title ?? url}</ExternalLink>{" "}
            {title && <small>{repository ? `${repository}#${number}` : new URL(url).host}</small>}
          </p>
        </li>
      ))}
    </ul>
  );
}
