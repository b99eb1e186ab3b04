// The shape of Beads' issues.jsonl: one issue a line.

import { z } from "zod";
import { messageOf } from "../../../base/errors.js";
import { latestBy } from "../../../base/lists.js";
import { counted, someOf } from "../../../base/text.js";
import { isObject } from "../../../tools/core/repair.js";
import { momentOf, type Note } from "../backlog.js";
import { noteUnreadFields, readRecord } from "../records.js";

const text = z.string().nullish();
const id = z.string().trim().min(1).max(200);

const issue = z.looseObject({
  id,
  title: z.string().trim().min(1),
  description: text,
  design: text,
  notes: text,
  acceptance_criteria: text,
  status: text,
  issue_type: text,
  assignee: text,
  external_ref: text,
  updated_at: text,
  closed_at: text,
  close_reason: text,
  defer_until: text,
  priority: z.union([z.number(), z.string()]).nullish(),
  estimated_minutes: z.number().nullish(),
  labels: z.array(z.string()).nullish(),
  dependencies: z.array(z.object({ depends_on_id: id, type: text })).nullish(),
  comments: z.array(z.object({ author: text, text, created_at: text })).nullish(),
});

export type Issue = z.output<typeof issue>;

const BOOKKEEPING = [
  "_type",
  "content_hash",
  "source_repo",
  "created_at",
  "created_by",
  "compaction_level",
  "original_size",
  "dependency_count",
  "dependent_count",
  "comment_count",
  "pinned",
];
const NOT_WORK = ["message", "event", "agent", "role", "rig"];

function isWork(record: unknown): boolean {
  if (!isObject(record)) return true;
  const { _type = "issue", status, ephemeral, is_template, issue_type } = record;
  return (
    _type === "issue" && status !== "tombstone" && !ephemeral && !is_template && !NOT_WORK.includes(String(issue_type))
  );
}

function recordOn(line: string, place: string): unknown {
  if (/^(<{7}|={7}|>{7})/.test(line))
    throw new Error(`${place} is the marker of a merge conflict. Resolve that first.`);
  try {
    return JSON.parse(line);
  } catch (error) {
    throw new Error(`${place} is not JSON (${messageOf(error)}). Beads writes one issue a line: run bd export again.`);
  }
}

/** `bd list --json` prints the same issues as one list. */
function recordsIn(content: string): { place: string; record: unknown }[] {
  const whole = content.trimStart().startsWith("[") ? recordOn(content, "It") : undefined;
  if (Array.isArray(whole)) return whole.map((record, index) => ({ place: `Issue ${index + 1} of the list`, record }));
  return content.split(/\r\n?|\n/).flatMap((line, index) => {
    const place = `Line ${index + 1}`;
    return line.trim() ? { place, record: recordOn(line, place) } : [];
  });
}

export function issuesIn(content: string, note: Note): Issue[] {
  const records = recordsIn(content);
  const others = records.flatMap(({ place, record }) => (isWork(record) ? [] : String(Object(record).id ?? place)));
  if (others.length > 0)
    note(`${counted(others.length, "record")} of what is deleted, a template or a message (${someOf(others)}).`);
  const all = records.flatMap(({ place, record }) => (isWork(record) ? readRecord(issue, record, place) : []));
  // A merge can leave two versions of an issue.
  const age = (each: Issue): number => Date.parse(momentOf(each.updated_at) ?? "") || 0;
  const newest = new Set(
    latestBy(
      all.toSorted((a, b) => age(a) - age(b)),
      (each) => each.id,
    ),
  );
  const stale = all.flatMap((each) => (newest.has(each) ? [] : each.id));
  if (stale.length > 0) note(`The older of the lines for ${someOf(stale)}.`);
  noteUnreadFields(all, issue, BOOKKEEPING, note);
  return all.filter((each) => newest.has(each));
}
