// What each fact does to its ticket, and the sentence that the log of deliveries shows for it.

import type { CheckFact, ForgeFact, PullRequestFact } from "../../db/schema/index.js";
import { recordEvent } from "../core/record-event.js";
import type { Writer } from "../core/tenant.js";
import { sendBack } from "../lifecycle/send-back.js";
import { addLink, describeLink } from "../merge/links.js";
import { reportCheck } from "../merge/report-check.js";
import { reportMerge } from "../merge/report-merge.js";
import { isSameCommit } from "../tickets/checks.js";
import { addReviewNote } from "../tickets/thread.js";
import type { TicketRow } from "../tickets/ticket.js";
import { labelOf, numberOf } from "../tickets/ticket.js";
import type { History } from "./is-about.js";
import { isLinked } from "./is-about.js";

type Dated<Fact> = Fact & { at: string };

interface Situation {
  ticket: TicketRow;
  history: History;
  /** What happened after the fact, and has been applied before it. */
  later: ForgeFact[];
}

/** Undefined: it must wait for the completion. */
export async function applyFact(tx: Writer, fact: Dated<ForgeFact>, situation: Situation): Promise<string | undefined> {
  if (fact.kind === "check") return applyCheck(tx, fact, situation);
  const { ticket } = situation;
  if (!isLinked(ticket, fact)) await addLink(tx, ticket, { ...describeLink(fact.url), title: fact.title });
  if (fact.kind === "opened") return `Linked to #${ticket.ticketNumber}.`;
  return fact.kind === "merged" ? applyMerge(tx, fact, situation) : applyObjection(tx, fact, situation);
}

async function applyCheck(tx: Writer, fact: CheckFact, { ticket, later }: Situation): Promise<string> {
  const report = ({ name, commit, passed, output, url }: CheckFact) =>
    reportCheck(tx, { ticketId: ticket.id, name, commit, passed, output, url });
  const { status } = (await report(fact)).ticket;
  // A late delivery must not leave an old result in the place of a newer run's.
  const newest = later.findLast(
    (each) => each.kind === "check" && each.name === fact.name && each.commit === fact.commit,
  );
  if (newest?.kind === "check") await report(newest);
  const result = `${fact.name} ${fact.passed ? "passed" : "failed"}`;
  return status === ticket.status
    ? `Recorded on #${ticket.ticketNumber} that ${result}.`
    : `Sent #${ticket.ticketNumber} back, since ${result}.`;
}

/** A pull request's latest commit is the one that the ticket submitted, an earlier round's, or one pushed beside them. */
function roundOf({ commit }: PullRequestFact, { ticket, history }: Situation): "current" | "earlier" | "unknown" {
  if (isSameCommit(commit, ticket.commit)) return "current";
  return history.submissions.some((each) => isSameCommit(commit, each.commit)) ? "earlier" : "unknown";
}

async function applyMerge(tx: Writer, fact: Dated<PullRequestFact & { kind: "merged" }>, situation: Situation) {
  const { ticket, history } = situation;
  const round = roundOf(fact, situation);
  const wasReopened = ticket.mergedCommits.length > 0 && ticket.status !== "done";
  const isBeforeThisRound = (ticket.claim === null && ticket.commit === null) || fact.at < history.lastClaimedAt;
  if (round === "earlier" || (round === "unknown" && wasReopened && isBeforeThisRound))
    return `Left #${ticket.ticketNumber} as it is: this merged an earlier round's work.`;
  const { status } = (await reportMerge(tx, { ticketId: ticket.id, commit: fact.mergeCommit })).ticket;
  return status === ticket.status
    ? `The merge of #${ticket.ticketNumber} was known.`
    : `#${ticket.ticketNumber} is done.`;
}

async function applyObjection(
  tx: Writer,
  fact: Dated<PullRequestFact & { kind: "closed" | "changes_requested" }>,
  situation: Situation,
): Promise<string | undefined> {
  const { ticket } = situation;
  const round = roundOf(fact, situation);
  const number = `#${ticket.ticketNumber}`;
  if (ticket.status === "active" && round === "unknown") return undefined;
  if (ticket.status === "done") return `Left ${number} as it is: it is done.`;
  const { by = "Someone", url, words } = fact;
  const what = fact.kind === "closed" ? `closed ${url} without a merge` : `asked for changes in ${url}`;
  const note = `${by} ${what}${words ? `: ${words}` : "."}`;
  const isSinceSubmission = round === "current" || (round === "unknown" && fact.at >= (ticket.submittedAt ?? ""));
  if (ticket.status === "merging" && isSinceSubmission) {
    await sendBack(tx, ticket, note);
    return `Sent ${number} back, since ${by} ${what}.`;
  }
  await addReviewNote(tx, ticket, note);
  recordEvent(tx, "ticket.updated", ticket, `${labelOf(ticket)}: ${note}`, {
    ...numberOf(ticket),
    fields: ["reviewNotes"],
  });
  return `Noted on ${number} that ${by} ${what}.`;
}
