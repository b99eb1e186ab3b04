// What the readers of trackers' records share.
import type { z } from "zod";
import { unique } from "../../base/lists.js";
import { someOf } from "../../base/text.js";
import { problemsOf, wordIssue } from "../../tools/core/malformed.js";
import { isFiller } from "../../tools/core/repair.js";
import type { Note } from "./backlog.js";

/** `place` names it in the message: "Line 7". */
export function readRecord<Shape extends z.ZodType>(shape: Shape, record: unknown, place: string): z.output<Shape> {
  const parsed = shape.safeParse(record, { error: wordIssue });
  if (parsed.success) return parsed.data;
  throw new Error(`${place}: ${inWords(parsed.error)}`);
}

/** What a schema finds wrong, as one sentence. `nameOf` words a field's place. */
export function inWords(error: z.ZodError, nameOf = (field: string): string => field): string {
  return `${problemsOf(error)
    .map(({ field, problem }) => `${nameOf(field)} ${problem}`.trim())
    .join("; ")}.`;
}

/** Names the fields that hold something and are not read. `bookkeeping` are those that nobody would miss. */
export function noteUnreadFields(records: object[], shape: z.ZodObject, bookkeeping: string[], note: Note): void {
  const unread = records.flatMap((record) =>
    Object.entries(record).flatMap(([name, value]) =>
      Object.hasOwn(shape.shape, name) || bookkeeping.includes(name) || !value || isFiller(value) ? [] : name,
    ),
  );
  if (unread.length > 0) note(`Fields that a ticket has no place for: ${someOf(unique(unread), 20)}.`);
}
