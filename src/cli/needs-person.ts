import type { Page } from "../base/page.js";
import type { AttentionItem } from "../domain/reports/attention.js";
import { andMore, firstLineOf, section } from "./output.js";

/** What needs a person, each item with the board's page that settles it. For `status` and the runner's digest. */
export function needsPersonLines({ items, total }: Page<AttentionItem>): string[] {
  return section(`Needs a person (${total})`, [
    ...items.flatMap(({ summary, url }) => [firstLineOf(summary), `  ${url}`]),
    ...andMore(total, items.length),
  ]);
}
