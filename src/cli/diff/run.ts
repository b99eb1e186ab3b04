import { setFlagsFromString } from "node:v8";
import { compare } from "../../diff/compare.js";
import { formatResult, type ReportFormat } from "../../diff/format/index.js";
import { dateOf, isDate } from "../../diff/policy/dates.js";
import {
  type CompareOptions,
  type DiffResult,
  type Policy,
  passes,
  reaches,
  type Severity,
} from "../../diff/result.js";
import { rules } from "../../diff/rules/index.js";
import type { RepositoryFile } from "../repository-file.js";
import { writeAccepted } from "./accept.js";
import { policyFileToWrite, readPolicyFile } from "./policy-file.js";
import { openSide } from "./sides.js";

export interface DiffFlags extends Required<Pick<CompareOptions, "kind" | "direction">> {
  format: ReportFormat | "json";
  json?: boolean;
  failOn: Severity | "none";
  minSeverity: Severity;
  ignore?: string[];
  examples?: boolean;
  config?: string;
  today?: string;
  accept?: string[];
  reason?: string;
  until?: string;
}

/** This process ends within a second or two, which Node 20's defaults do not suit. Later versions lack a flag. */
function tuneForShortRun(): void {
  if (!process.versions.v8.startsWith("11.")) return;
  // Most functions would be optimised too late to gain from it, on threads that compete with the work.
  setFlagsFromString("--interrupt-budget=1000000");
  // The parsed documents all survive, and would be copied at each small step of the young heap's growth.
  setFlagsFromString("--semi-space-growth-factor=16");
  // Nor is there old garbage worth looking for while the work goes on.
  setFlagsFromString("--no-incremental-marking");
}

export function runDiff(before: string, after: string, flags: DiffFlags): { report: string; passed: boolean } {
  const { kind, direction, examples, failOn, minSeverity, ignore: ignoreRules } = flags;
  const today = flags.today ?? dateOf(new Date());
  checkFlags(flags, today);
  const file = flags.accept ? policyFileToWrite(flags.config) : readPolicyFile(flags.config);

  tuneForShortRun();
  const old = openSide("before", before);
  const current = openSide("after", after);
  const files = { before: old.files, after: current.files };
  const under = (policy: Policy | undefined): DiffResult =>
    compare(old.document, current.document, {
      kind,
      direction,
      ignoreRules,
      examples,
      files,
      lines: true,
      policy,
      today,
    });
  let result = under(file?.policy);
  if (file && flags.accept) result = under(accept(file, result, flags).policy);

  const passed = passes(result.summary, failOn);
  const format = flags.json ? "json" : flags.format;
  if (format !== "json") {
    const roots = { before: old.files.root, after: current.files.root };
    return {
      report: formatResult(result, format, { roots, minSeverity, failOn, exclude: file?.policy.exclude }),
      passed,
    };
  }
  const changes = result.changes.filter(({ severity }) => reaches(severity, minSeverity));
  return { report: `${JSON.stringify({ ...result, changes, passed, failOn }, null, 2)}\n`, passed };
}

function checkFlags({ ignore = [], accept, reason, until }: DiffFlags, today: string): void {
  const unknown = ignore.find((code) => !rules.some((rule) => rule.code === code));
  if (unknown) throw new Error(`Unknown rule code in --ignore: ${unknown}. Use the code that a report shows.`);
  for (const [flag, date] of Object.entries({ today, until })) {
    if (date !== undefined && !isDate(date))
      throw new Error(`--${flag} is not a date: ${date}. Write it as 2027-03-01.`);
  }
  if (accept?.length === 0) throw new Error("--accept needs a fingerprint. Use one that a report shows.");
  if (accept && !reason?.trim()) throw new Error("--accept needs --reason. Say why no client is harmed.");
  if (!accept && (reason ?? until) !== undefined)
    throw new Error("--reason and --until belong to --accept. Add it, with a fingerprint.");
  if (until !== undefined && until < today)
    throw new Error(`--until is already over: ${until}. Give ${today} or later.`);
}

function accept(
  file: RepositoryFile,
  { changes }: DiffResult,
  { accept: names = [], reason = "", until }: DiffFlags,
): RepositoryFile {
  const unmatched = names.filter((name) => !changes.some(({ fingerprint }) => fingerprint === name));
  if (unmatched.length > 0) {
    throw new Error(
      `No change has the fingerprint ${unmatched.join(" or ")}, so nothing was accepted. Use one that this comparison's report shows.`,
    );
  }
  const written = writeAccepted(
    file,
    names.map((fingerprint) => ({ fingerprint, reason: reason.trim(), ...(until && { until }) })),
  );
  console.error(`Accepted ${names.join(", ")} in ${file.name}.`);
  return written;
}
