import { reaches } from "../result.js";
import { type FormatOptions, oneLine, type Report, type ReportedChange } from "./report.js";
import { detailsOf } from "./sentences.js";

/** JUnit XML, with one test case for each change. Those that reach `failOn` fail. */
export function formatJunit({ changes }: Report, options: FormatOptions): string {
  const fails = ({ severity }: ReportedChange) => reaches(severity, options.failOn ?? "breaking");
  const suite = options.roots?.after ?? "specdiff";
  const cases = changes.map((change) => {
    const { code, message, direction, fingerprint } = change;
    // CI systems show only one of the cases that share a name.
    const name = `${message}${direction ? ` (${direction})` : ""}${fingerprint ? ` [${fingerprint}]` : ""}`;
    const text = [message, ...detailsOf([change], options)].map(escaped).join("\n");
    const outcome = fails(change)
      ? `<failure ${attributes({ type: code, message })}>${text}</failure>`
      : `<system-out>${text}</system-out>`;
    return `    <testcase ${attributes({ classname: code, name })}>\n      ${outcome}\n    </testcase>`;
  });
  // Jenkins fails a report that has no case.
  if (cases.length === 0)
    cases.push(`    <testcase ${attributes({ classname: "specdiff", name: "No changes to report" })}/>`);
  const counts = { tests: cases.length, failures: changes.filter(fails).length, errors: 0 };
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${attributes({ name: "specdiff", ...counts })}>`,
    `  <testsuite ${attributes({ name: suite, ...counts, skipped: 0 })}>`,
    ...cases,
    "  </testsuite>",
    "</testsuites>",
  ].join("\n");
}

function attributes(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([name, value]) => `${name}="${escaped(`${value}`)}"`)
    .join(" ");
}

const ENTITIES: Record<string, string> = { "<": "&lt;", ">": "&gt;", "&": "&amp;", '"': "&quot;" };

/** XML has no way to write control characters, half a surrogate pair, or the last two characters of the plane. */
function escaped(text: string): string {
  return oneLine(text)
    .toWellFormed()
    .replace(/[<>&"\ufffe\uffff]/g, (character) => ENTITIES[character] ?? "\ufffd");
}
