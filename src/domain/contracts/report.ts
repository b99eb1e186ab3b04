import type { ContractReport } from "../tickets/contract-report.js";
import type { Verdict } from "./judge-changes.js";
import { hasBreaks } from "./judge-changes.js";

export function reportOf(
  verdict: Verdict,
  state: Pick<ContractReport, "needsApproval" | "approval" | "comparedWith">,
): ContractReport {
  const { path, kind, summary, recommendedBump, unreachedSchemas, changes } = verdict;
  return { path, passed: !hasBreaks(verdict), ...state, kind, summary, recommendedBump, unreachedSchemas, changes };
}
