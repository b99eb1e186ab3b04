import type { ReactNode } from "react";
import { callTool } from "../api/request.js";
import { useMay } from "../api/session.js";
import type { Feedback, Ticket } from "../api/types.js";
import { useTool } from "../api/use-tool.js";
import { ActionDialog, DialogButton } from "../ui/dialog.js";
import { TextArea } from "../ui/fields.js";
import type { Typed } from "../ui/form.js";
import { Loaded } from "../ui/loaded.js";
import { Prose } from "../ui/prose.js";

type Listed = Pick<Feedback, "id" | "category">;

async function resolve(id: string, typed: Typed): Promise<unknown> {
  const answer = typed("answer");
  // The server would let this answer replace one that its writer has never seen.
  const entry = await callTool<Feedback>("feedback", { operation: "get", id });
  if (entry.status === "resolved" && entry.answer !== answer) {
    throw new Error(`Someone resolved this while you had it open${entry.answer ? `: ${entry.answer}` : "."}`);
  }
  const made = typed("makeTicket")
    ? await callTool<{ ticket: Ticket }>("ticket", {
        operation: "create",
        title: entry.summary,
        description: entry.details,
      })
    : undefined;
  return callTool("feedback", { operation: "resolve", id, answer, ticketId: made?.ticket.id });
}

function ResolveDialog({ id, category }: Listed): ReactNode {
  const isQuestion = category === "question";
  return (
    <ActionDialog
      title={isQuestion ? "Answer the question" : "Resolve this feedback"}
      submit={isQuestion ? "Answer" : "Resolve"}
      run={(typed) => resolve(id, typed)}
    >
      <Loaded query={useTool<Feedback>("feedback", { operation: "get", id })}>
        {({ summary, details }) => (
          <div className="box stack tight">
            <strong>{summary}</strong>
            <Prose text={details} />
          </div>
        )}
      </Loaded>
      <TextArea
        name="answer"
        label="Your answer"
        hint={isQuestion ? "Agents can read this." : "Optional. Agents can read this."}
        required={isQuestion}
      />
      <label className="row">
        <input type="checkbox" name="makeTicket" /> Make a ticket of it, in the inbox
      </label>
    </ActionDialog>
  );
}

export function ResolveButton({ id, category }: Listed): ReactNode {
  if (!useMay("write")) return null;
  return (
    <DialogButton dialog={<ResolveDialog id={id} category={category} />}>
      {category === "question" ? "Answer" : "Resolve"}
    </DialogButton>
  );
}
