import { counted, shortened } from "../../base/text.js";
import { NEEDS_APPROVAL } from "../../runner/attempt/approvals.js";
import type { Digest } from "../../runner/runner.js";
import { durationOf } from "../../runner/timing.js";
import type { Outcome } from "../../runner/types.js";
import { table } from "../output.js";
import { firstLineOf, labelOf } from "./display.js";

const HEADINGS: Record<Outcome["result"], string> = {
  merged: "Merged",
  done: "Done",
  waiting: "Waiting",
  failed: "Failed",
  returned: "Given back",
  dropped: "Taken away",
};

export function digestLines({ reason, seconds, attempts, tickets, needsPerson, logs }: Digest): string[] {
  const sections = Object.entries(HEADINGS).flatMap(([result, heading]) => {
    const rows = tickets.filter((each) => each.result === result).map((each) => [labelOf(each), firstLineOf(each)]);
    return rows.length > 0 ? ["", `${heading} (${rows.length})`, ...table(rows, "  ")] : [];
  });
  // The approval has an item of its own, and settles this question too.
  const items = needsPerson.items.filter(({ summary }) => !summary.includes(`asks: ${NEEDS_APPROVAL}`));
  const total = needsPerson.total - (needsPerson.items.length - items.length);
  const needs = items.flatMap(({ summary, url }) => [
    `  ${shortened(summary.split("\n", 1)[0] ?? "", 200)}`,
    `    ${url}`,
  ]);
  return [
    `The runner made ${counted(attempts, "attempt")} in ${durationOf(seconds * 1000)}. ${reason.replace(/\s*\n\s*/g, " ")}`,
    ...sections,
    ...(total > 0 ? ["", `Needs a person (${total})`, ...needs] : []),
    ...(total > items.length ? [`  and ${total - items.length} more`] : []),
    "",
    `Each attempt's log is in ${logs}`,
  ];
}
