import type { Page } from "../base/page.js";
import type { AttentionItem } from "../domain/reports/attention.js";
import { waitsForApproval } from "../runner/attempt/approvals.js";
import { andMore, firstLineOf, section } from "./output.js";

/** What needs a person, each item with the board's page that settles it. For `status` and the runner's digest. */
export function needsPersonLines({ items, total }: Page<AttentionItem>): string[] {
  // The approval has an item of its own, and the runner answers this question itself once that is decided.
  const shown = items.filter((item) => !waitsForApproval(item));
  return section(`Needs a person (${total - items.length + shown.length})`, [
    ...shown.flatMap(({ summary, url }) => [firstLineOf(summary), `  ${url}`]),
    ...andMore(total, items.length),
  ]);
}
