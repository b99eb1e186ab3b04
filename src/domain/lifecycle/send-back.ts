// The two ways from `merging` back to `ready`.

import type { Check } from "../../db/schema/index.js";
import { recordEvent } from "../core/record-event.js";
import type { Writer } from "../core/tenant.js";
import { addReviewNote } from "../tickets/thread.js";
import type { TicketRow } from "../tickets/ticket.js";
import { labelOf, numberOf } from "../tickets/ticket.js";
import { countFailure } from "./blocks.js";
import { returnToWork } from "./merging.js";

export async function failByCheck(
  tx: Writer,
  ticket: TicketRow,
  { name, commit, url, output, by }: Check,
): Promise<void> {
  await returnToWork(tx, ticket);
  const what = `the check ${name} failed on ${commit}${url === undefined ? "" : ` (${url})`}`;
  recordEvent(tx, "ticket.returned", ticket, `${labelOf(ticket)} went back to work: ${what}`, numberOf(ticket));
  await countFailure(tx, ticket, output ? `${what}\n\n${codeBlock(output)}` : what, { author: by });
}

/** For a pull request that was closed, or in which a reviewer asked for changes. It is no failed attempt. */
export async function sendBack(tx: Writer, ticket: TicketRow, note: string): Promise<void> {
  await returnToWork(tx, ticket);
  await addReviewNote(tx, ticket, note);
  recordEvent(tx, "ticket.returned", ticket, `${labelOf(ticket)} went back to work: ${note}`, numberOf(ticket));
}

/** Indented, so that nothing in the text can end the block. */
function codeBlock(text: string): string {
  return text.replace(/^/gm, "    ");
}
