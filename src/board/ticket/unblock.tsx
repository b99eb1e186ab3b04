import type { ReactNode } from "react";
import { useMay } from "../api/session.js";
import { ActionDialog, DialogButton, useSubject } from "../ui/dialog.js";
import { TextArea } from "../ui/fields.js";
import type { Typed } from "../ui/form.js";
import { Prose } from "../ui/prose.js";
import { answer, type Block, blockOf, TRY_AGAIN } from "./block.js";
import { readTicket } from "./calls.js";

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
