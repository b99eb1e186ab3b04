// One edit can give hundreds of changes. Reports for people show each cause once, with a count.
import { memo } from "../memo.js";
import { listed } from "../report/wording.js";
import { type Direction, SEVERITIES, type Severity } from "../result.js";
import { directionsOf, type ReportedChange } from "./report.js";

export interface Cause {
  code: string;
  severity: Severity;
  directions: Direction[];
  message: string;
  changes: [ReportedChange, ...ReportedChange[]];
}

/** A message taken apart. Messages with the same `frame` differ only in their `item`, and can be said as one. */
interface Parts {
  frame: string;
  item: string;
  together(items: string[]): string;
}

const QUOTED = /"(?:[^"\\]|\\.){0,200}"/y;
const MAX_MESSAGE = 1000;

/** For each rule, how its messages are joined. Those of other rules are joined only where they are the same. */
const JOINS: [codes: RegExp, split: (change: ReportedChange) => Parts | undefined][] = [
  [/^enum-value-/, byValue],
  [/^((required-)?property-|became-)/, (change) => byName(change, "property", "properties")],
  [/^variant-/, (change) => byName(change, "variant", "variants")],
  [/^discriminator-/, byDiscriminatorValue],
  [/^media-type-/, byStatus],
  [/^(nullable|constraint|type|format|pattern|default|marked)-/, byProperty],
  [
    /^endpoint-added/,
    ({ message }) => ({ frame: "", item: message, together: (all) => `${all.length} operations were added.` }),
  ],
  [/^annotation-/, byAnnotation],
];

/** The most severe first; then what concerns whole operations, requests and responses; the largest of a rule first. */
export function causesOf(changes: readonly ReportedChange[]): Cause[] {
  const groups = new Map<string, { changes: Cause["changes"]; items: Set<string>; parts: Parts | undefined }>();
  for (const change of changes) {
    const { severity, code, message, excusedBy } = change;
    const parts = message.length <= MAX_MESSAGE ? JOINS.find(([codes]) => codes.test(code))?.[1](change) : undefined;
    const key = JSON.stringify([severity, code, excusedBy, parts ? [parts.frame] : message]);
    const group = memo(groups, key, () => ({ changes: [change], items: new Set<string>(), parts }));
    if (group.changes[0] !== change) group.changes.push(change);
    group.items.add(parts?.item ?? message);
  }
  // The same edit in several places is one cause too.
  const causes = new Map<string, Cause>();
  for (const { changes: members, items, parts } of groups.values()) {
    const [{ code, severity, excusedBy, message: single }] = members;
    const message = parts && items.size > 1 ? parts.together([...items]) : single;
    const key = JSON.stringify([severity, code, excusedBy, message]);
    const cause = memo(causes, key, () => ({ code, severity, directions: [], message, changes: members }));
    if (cause.changes !== members) for (const member of members) cause.changes.push(member);
  }
  for (const cause of causes.values()) {
    cause.directions = directionsOf(cause.changes);
  }
  return [...causes.values()].sort(byImportance);
}

function byImportance(first: Cause, second: Cause): number {
  const order = ({ severity, changes, directions, code }: Cause) =>
    [
      SEVERITIES.indexOf(severity),
      changes[0].excusedBy ? 0 : 1,
      code === "annotation-changed",
      directions[0],
      code,
    ].join(" ");
  const one = order(first);
  const other = order(second);
  return one === other ? second.changes.length - first.changes.length : one < other ? -1 : 1;
}

/** The message around the quoted text that starts at an index. */
function cut(message: string, start: number): [head: string, quoted: string, tail: string] | undefined {
  QUOTED.lastIndex = start;
  const quoted = start < 0 ? undefined : QUOTED.exec(message)?.[0];
  return quoted ? [message.slice(0, start), quoted, message.slice(start + quoted.length, -1)] : undefined;
}

/** Two inline schemas can go by the same words, such as "the request body". */
function schemaOf({ file, path }: ReportedChange): string {
  return `${file} ${/^(\/[^/]*){0,3}/.exec(path)?.[0]}`;
}

function byValue(change: ReportedChange): Parts | undefined {
  const [, head, item] = /^(.*? may (?:now|no longer) be) (.+)\.$/.exec(change.message) ?? [];
  const together = (values: string[]) =>
    `${head} ${head?.endsWith("now be") ? `one of ${values.length} new` : `any of ${values.length}`} values: ${listed(values)}.`;
  return item === undefined ? undefined : { frame: `${head} ${schemaOf(change)}`, item, together };
}

function byName(change: ReportedChange, noun: string, nouns: string): Parts | undefined {
  const start = change.message.indexOf(` ${noun} "`);
  const [head, item, tail] = (start >= 0 && cut(change.message, start + noun.length + 2)) || [];
  if (head === undefined || !item || tail === undefined) return undefined;
  const together = (names: string[]) => {
    const counted = head.replace(/\bthe (required )?\w+ $/i, `${names.length} $1${nouns}`);
    return `${counted}${tail.replace(/^ was /, " were ").replace(/ is (now \w+|no longer \w+)$/, " are $1")}: ${listed(names)}.`;
  };
  return { frame: `${head} ${tail} ${schemaOf(change)}`, item, together };
}

function byDiscriminatorValue({ message }: ReportedChange): Parts | undefined {
  const [head, item, tail] = cut(message, message.indexOf('"')) ?? [];
  const frame = head === "The value " && /^.* (?:now|no longer) select(?=s ")/.exec(tail ?? "")?.[0];
  if (!frame || !item) return undefined;
  return { frame, item, together: (values) => `${values.length} values${frame} a schema: ${listed(values)}.` };
}

function byStatus({ message, operations }: ReportedChange): Parts | undefined {
  const [, head, item] = /^(.*) the (\w+) response\.$/.exec(message) ?? [];
  if (!item) return undefined;
  return { frame: `${head} ${operations}`, item, together: (all) => `${head} the ${listed(all)} responses.` };
}

/** The same change to several properties of one schema. */
function byProperty(change: ReportedChange): Parts | undefined {
  const [head, path, tail] = cut(change.message, change.message.indexOf('"')) ?? [];
  if (!path || tail === undefined || !/^(The \w+ of )?$/.test(head ?? "") || tail.startsWith(" uses "))
    return undefined;
  const isInline = tail.startsWith(" in ");
  const dot = isInline ? 0 : path.indexOf(".");
  if (dot < 0) return undefined;
  const owner = isInline ? "" : ` of ${path.slice(0, dot)}"`;
  const verbs = tail.replace(/ has (to|a) /, " have $1 ").replace(/ is now /, " are now ");
  return {
    frame: `${head} ${owner} ${tail} ${schemaOf(change)}`,
    item: `"${path.slice(dot + 1)}`,
    together: (names) => `${head}${names.length} properties${owner}${verbs}: ${listed(names)}.`,
  };
}

function byAnnotation({ message, severity, path }: ReportedChange): Parts | undefined {
  if (severity !== "info" || !/ field of .* was (added|removed|changed)\.$/.test(message)) return undefined;
  return {
    frame: "",
    item: path + message,
    together: (all) => `${all.length} descriptions, titles, examples or tags changed.`,
  };
}
