import type { ReactNode } from "react";
import type { Check, Ticket } from "../api/types.js";
import { counted } from "../words.js";
import { TestLine, TestVerdict } from "./evidence.js";

/** Whether it ran on the commit that was submitted. Either hash may be abbreviated. */
export function isCurrent(check: Check, { commit }: Pick<Ticket, "commit">): boolean {
  if (commit === undefined) return false;
  const one = check.commit.toLowerCase();
  const other = commit.toLowerCase();
  return one.startsWith(other) || other.startsWith(one);
}

export function EarlierChecks({ checks }: { checks: Check[] }): ReactNode {
  if (checks.length === 0) return null;
  return (
    <details className="more-fields">
      <summary className="muted">{counted(checks.length, "check")} on other commits</summary>
      <ul className="stack tight">
        {checks.toReversed().map((check) => (
          <li key={`${check.commit} ${check.name}`} className="row top">
            <TestVerdict passed={check.passed} />
            <div className="grow">
              <TestLine command={check.name} result={{ verified: true }} check={check} />
            </div>
          </li>
        ))}
      </ul>
    </details>
  );
}
