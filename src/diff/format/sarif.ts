import type { Severity } from "../result.js";
import { rules } from "../rules/index.js";
import { type FormatOptions, positionAfter, type Report, type ReportedChange } from "./report.js";
import { detailsOf } from "./sentences.js";

const LEVELS: Record<Severity, string> = { breaking: "error", warning: "warning", info: "note" };

/** SARIF 2.1.0, with one result for each change. */
export function formatSarif({ changes }: Report, options: FormatOptions): string {
  const codes = new Set(changes.map(({ code }) => code));
  const driver = {
    name: "specdiff",
    rules: rules
      .filter(({ code }) => codes.has(code))
      .map(({ code, title, description, remediation, defaultSeverity }) => ({
        id: code,
        shortDescription: { text: title },
        fullDescription: { text: description },
        help: { text: remediation },
        defaultConfiguration: { level: LEVELS[defaultSeverity] },
      })),
  };
  const run = { tool: { driver }, columnKind: "utf16CodeUnits", results: changes.map((one) => resultOf(one, options)) };
  return JSON.stringify(
    { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] },
    null,
    2,
  );
}

function resultOf(change: ReportedChange, options: FormatOptions): object {
  const { code, severity, message, fingerprint, path, excusedBy } = change;
  const { file, line, column } = positionAfter(change, options);
  const physicalLocation = file && {
    artifactLocation: { uri: file.toWellFormed().split("/").map(encodeURIComponent).join("/") },
    region: { startLine: line ?? 1, startColumn: column },
  };
  // In SARIF's plain text, [text](target) is a link.
  const text = [message, ...detailsOf([change], options)].join("\n").replaceAll("](", "\\](");
  return {
    ruleId: code,
    level: LEVELS[severity],
    message: { text },
    locations: [{ physicalLocation, logicalLocations: [{ fullyQualifiedName: path }] }],
    partialFingerprints: fingerprint && { "specdiff/v1": fingerprint },
    suppressions: excusedBy && [{ kind: "external", justification: excusedBy }],
  };
}
