// The log's sentences are kept as they were written, with the names that the API uses. These are a person's.
import type { Event } from "../api/types.js";
import { counted, spaced } from "../words.js";

const onOrOff = (value: string): string => (value === "true" ? "on" : "off");

function duration(seconds: number): string {
  if (seconds % 3600 === 0) return counted(seconds / 3600, "hour");
  return seconds % 60 === 0 ? counted(seconds / 60, "minute") : counted(seconds, "second");
}

const SETTINGS: Record<string, (value: string) => string> = {
  leaseSeconds: (value) => `lease to ${duration(Number(value))}`,
  maxAttempts: (value) => `limit on attempts to ${value}`,
  claimOrder: (value) => `order of claims to ${value === "complexity" ? "size" : spaced(value)}`,
  reviewApprover: (value) => `role for approving reviews to ${value}`,
};

function setting(_: string, name: string, value: string): string {
  return SETTINGS[name]?.(value) ?? `${spaced(name)} to ${name.endsWith("Gate") ? onOrOff(value) : spaced(value)}`;
}

const FIELDS: Record<string, string> = {
  complexity: "size",
  dependsOn: "dependencies",
  epicId: "epic",
  estimatedMinutes: "estimate",
  notBefore: "start date",
  acceptanceCriteria: "criteria",
};

function editedFields({ data }: Event): string {
  const names: string[] = "fields" in data && Array.isArray(data.fields) ? data.fields : [];
  const words = names
    .filter((name) => !["clear", "reviewNotes", "ticketId", "sessionId"].includes(name))
    .map((name) => name.replace(/^(?:add|remove)(.)/, (_, first) => first.toLowerCase()))
    .map((name) => FIELDS[name] ?? spaced(name));
  return words.length > 0 ? `: ${[...new Set(words)].join(", ")}` : "";
}

/** The first word with hyphens is the check's name, as it stands before any title. */
const spacedCheck = ({ summary }: Event): string =>
  summary.replace(/[a-z]+(-[a-z]+)+/, (check) => `“${spaced(check)}”`);

const shortCommit = ({ summary, data }: Event): string =>
  "commit" in data && typeof data.commit === "string"
    ? summary.replace(data.commit, () => String(data.commit).slice(0, 7))
    : summary;

/** The other types' sentences hold only titles, paths and what someone typed. */
const WORDS: Record<string, (event: Event) => string> = {
  "project.updated": ({ summary }) => summary.replace(/(?<=project's |, )([a-z]+[A-Z]\w+) to (\w+)(?=,|$)/g, setting),
  "ticket.updated": (event) => event.summary + editedFields(event),
  "ticket.checked": shortCommit,
  "ticket.merged": shortCommit,
  "finding.justified": spacedCheck,
  "finding.unjustified": spacedCheck,
};

export function wordsOf(event: Event): string {
  return WORDS[event.type]?.(event) ?? event.summary;
}
