import { setFlagsFromString } from "node:v8";
import type { ReportFormat } from "../../diff/format/index.js";
import { compare, DocumentError, formatResult, parseDocument, passes, rules } from "../../diff/index.js";
import type { CompareOptions, DocumentFiles, Severity, Side } from "../../diff/result.js";
import { diskSource } from "./disk-source.js";
import { gitSource } from "./git-source.js";

export interface DiffFlags extends Required<Pick<CompareOptions, "kind" | "direction">> {
  format: ReportFormat | "json";
  json?: boolean;
  failOn: Severity | "none";
  ignore?: string[];
  examples?: boolean;
}

/** This process ends within a second or two, which Node 20's defaults do not suit. Later versions lack a flag. */
function tuneForShortRun(): void {
  if (!process.versions.v8.startsWith("11.")) return;
  // Most functions would be optimised too late to gain from it, on threads that compete with the work.
  setFlagsFromString("--interrupt-budget=1000000");
  // The parsed documents all survive, and would be copied at each small step of the young heap's growth.
  setFlagsFromString("--semi-space-growth-factor=16");
}

export function runDiff(before: string, after: string, flags: DiffFlags): { report: string; passed: boolean } {
  const { kind, direction, examples, failOn, ignore: ignoreRules = [] } = flags;
  const unknown = ignoreRules.find((code) => !rules.some((rule) => rule.code === code));
  if (unknown) throw new Error(`Unknown rule code in --ignore: ${unknown}. Use the code that a report shows.`);

  tuneForShortRun();
  const [old, current] = [open("before", before), open("after", after)];
  const files = { before: old.files, after: current.files };
  const result = compare(old.document, current.document, { kind, direction, ignoreRules, examples, files });
  const passed = passes(result.summary, failOn);
  const format = flags.json ? "json" : flags.format;
  if (format === "json") return { report: `${JSON.stringify({ ...result, passed, failOn }, null, 2)}\n`, passed };
  return { report: formatResult(result, format), passed };
}

function open(side: Side, argument: string): { document: unknown; files: DocumentFiles } {
  const source = diskSource(argument) ?? gitSource(argument);
  const read = (path: string): unknown => {
    const bytes = source?.read(path);
    return bytes && parseDocument(bytes, path);
  };
  try {
    const document = source && read(source.root);
    if (source && document !== undefined) return { document, files: { root: source.root, read } };
  } catch (error) {
    throw error instanceof DocumentError ? error.withSide(side) : error;
  }
  throw new Error(`The ${side} document was not found: ${argument}. Give a file, or <git-ref>:<path>.`);
}
