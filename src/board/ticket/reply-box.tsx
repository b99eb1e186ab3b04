import { type ReactNode, useRef } from "react";
import { cache } from "../api/cache.js";
import { isStale } from "../api/request.js";
import type { Ticket } from "../api/types.js";
import { ActionForm, FieldProblem, FormFailure, SubmitButton, type Typed } from "../ui/form.js";
import { useKept } from "../ui/kept.js";
import { answer, type Block, blockOf } from "./block.js";
import { changeTicket } from "./calls.js";

const SETTLED = "That question was settled while you wrote, so nothing was sent. The thread shows where things stand.";

interface Draft {
  text: string;
  /** The question that was open when it was begun. It answers that one, whatever has been asked since. */
  begunAt?: { question: Block | undefined };
}

export function ReplyBox({ ticket }: { ticket: Ticket }): ReactNode {
  const open = ticket.questionId ? blockOf(ticket) : undefined;
  const [{ text, begunAt }, setDraft] = useKept<Draft>(`reply to ${ticket.id}`, { text: "" });
  const question = begunAt ? begunAt.question : open;
  const box = useRef<HTMLTextAreaElement>(null);

  async function send(typed: Typed, form: FormData): Promise<unknown> {
    if (!question || form.has("onlyComment")) return changeTicket(ticket.id, "comment", { text: typed("text") });
    try {
      return await answer(question, typed("text"));
    } catch (error) {
      if (!isStale(error)) throw error;
      await cache.invalidateQueries();
      setDraft({ text });
      throw new Error(SETTLED, { cause: error });
    }
  }

  /** What was typed while it was being sent stays. */
  function clearSent(): void {
    const now = box.current?.value ?? text;
    setDraft({ text: now.startsWith(text) ? now.slice(text.length).trimStart() : now });
  }

  return (
    <ActionForm className="stack reply-box" run={send} onDone={clearSent}>
      <textarea
        ref={box}
        name="text"
        aria-label={question ? "Answer or comment" : "Comment"}
        placeholder={question ? "Answer the open question…" : "Leave a comment…"}
        required
        value={text}
        onChange={({ target: { value } }) => setDraft({ text: value, begunAt: value ? { question } : undefined })}
      />
      <FieldProblem of="text" />
      <FormFailure />
      <div className="row wrap">
        <small>
          {ticket.claim && `${ticket.claim.agent} reads it with its next report.`}
          {question && "An answer clears the block."}
        </small>
        <div className="actions">
          <SubmitButton look="plain" name="onlyComment">
            Comment
          </SubmitButton>
          {question && <SubmitButton>Send answer</SubmitButton>}
        </div>
      </div>
    </ActionForm>
  );
}
