import { Refusal } from "../../base/errors.js";
import { quoted, shortened, someOf } from "../../base/text.js";
import type { PassedProposal } from "../contracts/contract-gate.js";
import { passProposal } from "../contracts/contract-gate.js";
import type { Writer } from "../core/tenant.js";
import type { Work } from "../tickets/session.js";
import type { TicketRow } from "../tickets/ticket.js";
import { missingFrom } from "./evidence.js";

const NOT_SAVED =
  "The ticket stays open, and the evidence sent with this call was not saved: send it again with the next.";

/** One thing that a completion lacks, as the refusal that it would be by itself. */
type Objection = Refusal | undefined;

export interface Delivery {
  branch?: string;
  commit?: string;
  /** Leave the ticket `merging`, as the setting `mergeGate` does for all. */
  awaitMerge?: boolean;
  /** It needed no commit. */
  noChange?: boolean;
}

export function awaitsMerge(tx: Writer, { awaitMerge, noChange }: Delivery): boolean {
  return !noChange && (tx.settings.mergeGate || awaitMerge === true);
}

/** A refusal names all that is missing, so that one more call is enough. Returns the proposal, where there is one. */
export async function passGates(tx: Writer, work: Work, delivery: Delivery): Promise<PassedProposal | undefined> {
  const proposal = delivery.noChange
    ? undefined
    : await passProposal(tx, work.ticket).catch((error) => {
        if (error instanceof Refusal) return error;
        throw error;
      });
  const objections = [
    aboutEvidence(tx, work, delivery),
    aboutDelivery(tx, work.ticket, delivery),
    proposal instanceof Refusal ? proposal : undefined,
  ].filter((each) => each !== undefined);
  const [first] = objections;
  if (!first) return proposal instanceof Refusal ? undefined : proposal;
  const missing = objections.flatMap(({ details }) => details.missing ?? []);
  throw new Refusal(first.code, `${objections.map(({ message }) => message).join(" Also: ")} ${NOT_SAVED}`, {
    ...first.details,
    ...(missing.length > 0 && { missing: Object.assign({}, ...missing) }),
  });
}

function aboutEvidence(tx: Writer, { ticket, session }: Work, delivery: Delivery): Objection {
  const missing = missingFrom(ticket);
  const problems = [
    ...missing.acceptanceCriteria.map(({ id, description }) => `${id} is not validated (${quoted(description)})`),
    ...missing.tests.map(
      ({ command, latestRun }) => `${quoted(command)} ${latestRun === "none" ? "has no recorded run" : "failed"}`,
    ),
  ];
  if (!tx.settings.completionGate || problems.length === 0) return undefined;
  const call = {
    ticketId: ticket.id,
    sessionId: session.id,
    summary: "…",
    ...(awaitsMerge(tx, delivery) && { branch: delivery.branch ?? "…", commit: delivery.commit ?? "…" }),
    awaitMerge: delivery.awaitMerge,
    noChange: delivery.noChange,
    acceptanceCriteria: ticket.acceptanceCriteria.map(({ id }) => ({ id, validated: true, evidence: "…" })),
    tests: ticket.testCommands.map((command) => ({ command, passed: true })),
  };
  return new Refusal(
    "gate_failed",
    `#${ticket.ticketNumber} is not done: ${someOf(problems)}. Check each, and once it holds call ` +
      `complete_work_session(${shortened(JSON.stringify(call), 4000)}). A criterion that does not apply takes ` +
      "waivedBecause in place of validated. If you cannot get there, send action_work_session a failure.",
    { missing },
  );
}

function aboutDelivery(tx: Writer, { id, ticketNumber, proposed }: TicketRow, delivery: Delivery): Objection {
  if (delivery.noChange && proposed !== null) {
    return new Refusal(
      "gate_failed",
      `#${ticketNumber} proposes an API document, so noChange does not apply. Commit the document and give branch and ` +
        `commit, or take the proposal back with workspace({operation: "withdraw", ticketId: "${id}"}).`,
    );
  }
  const absent = (["branch", "commit"] as const).filter((name) => delivery[name] === undefined);
  if (!awaitsMerge(tx, delivery) || absent.length === 0) return undefined;
  return new Refusal(
    "gate_failed",
    `#${ticketNumber} is done only once it is merged, so this needs ${absent.join(" and ")}. Commit and push your work, ` +
      "and give the branch's name and its last commit's hash. If it needed no commit, send noChange: true.",
    { missing: { delivery: absent } },
  );
}
