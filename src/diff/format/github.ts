import { memo } from "../memo.js";
import { SEVERITIES, type Severity } from "../result.js";
import { type Cause, causesOf } from "./causes.js";
import { type FormatOptions, oneLine, positionAfter, type Report, type ReportedChange } from "./report.js";
import { detailsOf, headline, notices } from "./sentences.js";

const COMMANDS: Record<Severity, string> = { breaking: "error", warning: "warning", info: "notice" };

/** GitHub shows this many annotations of each level for a step, and drops the rest without a word. */
const MAX_ANNOTATIONS = 10;

/** GitHub Actions workflow commands. What does not get an annotation is an ordinary line of the log. */
export function formatGithub(report: Report, options: FormatOptions): string {
  const causes = causesOf(report.changes);
  const [annotations, log]: [string[], string[]] = [[], []];
  for (const severity of SEVERITIES) {
    const all = byPlace(causes.filter((cause) => cause.severity === severity));
    const rest = all.splice(MAX_ANNOTATIONS);
    const more = rest.flatMap(({ changes }) => changes);
    const last = more.length > 0 ? [`And ${more.length} more of this severity, which the log lists.`] : [];
    annotations.push(...all.map((cause) => annotation(cause, cause === all.at(-1) ? last : [], options)));
    for (const { code, message, changes } of causesOf(more)) {
      log.push(`Also ${severity}, ${code}: ${message} ${detailsOf(changes, options).join(". ")}`);
    }
  }
  return [...annotations, ...[...log, headline(report), ...notices(report, options)].map(data)].join("\n");
}

/** Each cause once for each of its places. Every cause has its turn before any has a second. */
function byPlace(causes: Cause[]): Cause[] {
  const turns = causes.flatMap(({ changes }) => {
    const places = new Map<string, ReportedChange[]>();
    for (const change of changes) memo(places, `${change.file} ${change.path}`, () => []).push(change);
    return [...places.values()].flatMap(causesOf).map((cause, turn) => ({ cause, turn }));
  });
  return turns.sort((first, second) => first.turn - second.turn).map(({ cause }) => cause);
}

function annotation({ severity, code, message, changes }: Cause, more: string[], options: FormatOptions): string {
  const { file, line, column } = positionAfter(changes[0], options);
  const properties = Object.entries({ file, line: file && line, col: file && column, title: code })
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}=${property(`${value}`)}`);
  const text = [message, ...detailsOf(changes, options), ...more].map(data).join("%0A");
  return `::${COMMANDS[severity]} ${properties.join()}::${text}`;
}

function data(text: string): string {
  return oneLine(text).replaceAll("%", "%25");
}

function property(text: string): string {
  return data(text).replaceAll(":", "%3A").replaceAll(",", "%2C");
}
