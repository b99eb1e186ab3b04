import { counted } from "../../base/text.js";
import type { Digest } from "../../runner/runner.js";
import { durationOf } from "../../runner/timing.js";
import type { Outcome } from "../../runner/types.js";
import { needsPersonLines } from "../needs-person.js";
import { firstLineOf, labelOf, section, table, unwrapped } from "../output.js";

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
    const rows = tickets
      .filter((each) => each.result === result)
      .map((each) => [labelOf(each), firstLineOf(each.detail)]);
    return section(`${heading} (${rows.length})`, table(rows));
  });
  return [
    `The runner made ${counted(attempts, "attempt")} in ${durationOf(seconds * 1000)}. ${unwrapped(reason)}`,
    ...sections,
    ...needsPersonLines(needsPerson),
    ...(tickets.length > 0 ? ["", `Each attempt's log is in ${logs}`] : []),
  ];
}
