// A blocked ticket waits for a person: to answer its question, or to look at why it keeps failing.
import type { ReactNode } from "react";
import { useMay } from "../api/session.js";
import type { Ticket } from "../api/types.js";
import { ActionDialog, DialogButton, type Typed, useSubject } from "../ui/dialog.js";
import { TextArea } from "../ui/fields.js";
import { Prose } from "../ui/prose.js";
import { changeTicket, readTicket } from "./calls.js";

export interface Block {
  ticketId: string;
  ticketNumber: number;
  /** A ticket that keeps failing has none. */
  questionId?: string;
  since: string;
  text: string;
}

const TRY_AGAIN = "Try again.";

export function blockOf({
  id,
  ticketNumber,
  questionId,
  blockedAt,
  blockReason,
  awaitsApproval,
}: Ticket): Block | undefined {
  if (blockReason === undefined || blockedAt === undefined || awaitsApproval) return undefined;
  return { ticketId: id, ticketNumber, questionId, since: blockedAt, text: blockReason };
}

/** The server refuses it if another block has taken this one's place. */
export function answer({ ticketId, questionId, since }: Block, text = TRY_AGAIN): Promise<unknown> {
  return changeTicket(ticketId, "answer", { text, questionId, blockedAt: since });
}

function UnblockDialog({ opened }: { opened: Block }): ReactNode {
  const [block, refresh] = useSubject(opened, async () => blockOf(await readTicket(opened.ticketId)));
  const isQuestion = block.questionId !== undefined;
  return (
    <ActionDialog
      title={
        isQuestion ? `Answer the question of #${block.ticketNumber}` : `Clear the block on #${block.ticketNumber}?`
      }
      submit={isQuestion ? "Answer" : "Clear block"}
      run={(typed: Typed) => answer(block, typed("text"))}
      refresh={refresh}
    >
      <div className={isQuestion ? "notice warning" : "notice danger"}>
        <Prose text={block.text} />
      </div>
      <TextArea
        name="text"
        label={isQuestion ? "Your answer" : "What to do differently"}
        placeholder={isQuestion ? undefined : TRY_AGAIN}
        hint={`The next agent reads this.${isQuestion ? "" : " The ticket gets all its attempts again."}`}
        required={isQuestion}
      />
    </ActionDialog>
  );
}

export function UnblockButton({ block }: { block: Block }): ReactNode {
  if (!useMay("write")) return null;
  return (
    <DialogButton dialog={<UnblockDialog opened={block} />}>{block.questionId ? "Answer" : "Clear block"}</DialogButton>
  );
}
