// An admin's decisions on breaking changes. The buttons show to no other role.
import type { ReactNode } from "react";
import { ApiError } from "../api/api-error.js";
import { callTool } from "../api/request.js";
import { useMay } from "../api/session.js";
import type { WaitingProposal } from "../api/types.js";
import { ActionDialog, DialogButton, useSubject } from "../ui/dialog.js";
import { TextArea } from "../ui/fields.js";
import type { Typed } from "../ui/form.js";
import { Failure } from "../ui/loaded.js";
import { ContractReports } from "./contract-reports.js";
import { readProposal, type Standing, standingOf, useProposalOf } from "./proposal.js";

const DECISIONS = {
  approve: {
    operation: "approve",
    leadsTo: "approved",
    submit: "Approve",
    title: "Approve the breaking changes",
    label: "Why this is safe",
    hint: "It covers these changes and no later ones.",
  },
  decline: {
    operation: "decline",
    leadsTo: "declined",
    submit: "Decline",
    title: "Decline the breaking changes",
    label: "What to do instead",
    hint: "The agent reads this.",
  },
  withdraw: {
    operation: "decline",
    leadsTo: "declined",
    submit: "Withdraw approval",
    title: "Withdraw the approval",
    label: "What to do instead",
    hint: "The agent reads this, and the gate refuses these changes again.",
  },
} as const;

type Decision = keyof typeof DECISIONS;

const CHOICES: Record<Standing, Decision[]> = {
  waiting: ["approve", "decline"],
  approved: ["withdraw"],
  declined: ["approve"],
};

function DecisionDialog(props: { proposal: WaitingProposal; decision: Decision }): ReactNode {
  const { id: ticketId, ticketNumber } = props.proposal.ticket;
  const [proposal, refresh] = useSubject(props.proposal, () => readProposal(ticketId));
  const { operation, leadsTo, submit, title, label, hint } = DECISIONS[props.decision];

  async function decide(typed: Typed): Promise<unknown> {
    // The digest names the changes, but not what another admin has decided about them.
    const current = await readProposal(ticketId);
    if (!current || ![standingOf(proposal), leadsTo].includes(standingOf(current))) {
      throw new ApiError(409, "It has been decided meanwhile.", { code: "conflict" });
    }
    return callTool("workspace", { operation, ticketId, digest: proposal.digest, reason: typed("reason") });
  }

  return (
    <ActionDialog
      title={`${title} of #${ticketNumber}?`}
      submit={submit}
      danger={operation === "decline"}
      run={decide}
      refresh={refresh}
    >
      <TextArea name="reason" label={label} hint={hint} rows={2} required />
      {proposal.declined && <p className="notice warning">These changes were declined. The ticket says why.</p>}
      <ContractReports
        key={proposal.digest}
        ticketNumber={ticketNumber}
        reports={proposal.reports.filter(({ needsApproval, approval }) => needsApproval || approval)}
        digest={proposal.digest}
      />
    </ActionDialog>
  );
}

export function DecisionButtons({ proposal }: { proposal: WaitingProposal }): ReactNode {
  const standing = standingOf(proposal);
  if (!useMay("admin") || !standing) return null;
  const buttons = CHOICES[standing].map((decision) => (
    <DialogButton
      key={decision}
      look={decision === "approve" ? undefined : "quiet"}
      dialog={<DecisionDialog proposal={proposal} decision={decision} />}
    >
      {DECISIONS[decision].submit}…
    </DialogButton>
  ));
  return <div className="row">{buttons}</div>;
}

function ButtonsOfTicket({ ticketId }: { ticketId: string }): ReactNode {
  const { data, error, refetch } = useProposalOf(ticketId);
  if (!data) return <Failure error={error} retry={refetch} />;
  return data.items.map((proposal) => <DecisionButtons key={ticketId} proposal={proposal} />);
}

/** For a ticket whose proposal is not at hand. */
export function ProposalButtons({ ticketId }: { ticketId: string }): ReactNode {
  return useMay("admin") && <ButtonsOfTicket ticketId={ticketId} />;
}

export function AcknowledgeButton({ revision, summary }: { revision: number; summary: string }): ReactNode {
  if (!useMay("admin")) return null;
  const dialog = (
    <ActionDialog
      title={`Acknowledge the break in revision ${revision}?`}
      submit="Acknowledge"
      run={() => callTool("workspace", { operation: "acknowledge", revision })}
    >
      <p className="notice danger">{summary}</p>
      <p>The change stays in the workspace, and no longer waits for anyone. To undo it, revert it in the workspace.</p>
    </ActionDialog>
  );
  return <DialogButton dialog={dialog}>Acknowledge…</DialogButton>;
}
