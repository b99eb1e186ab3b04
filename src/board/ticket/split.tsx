import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import type { ListedSpecification } from "../api/queries.js";
import { callTool } from "../api/request.js";
import type { Ticket } from "../api/types.js";
import { ticketPath } from "../paths.js";
import { useIsGated } from "../specification/plan-state.js";
import { ActionDialog } from "../ui/dialog.js";
import { TextArea, TextField } from "../ui/fields.js";
import type { Typed } from "../ui/form.js";
import { linesOf } from "./typed-lists.js";

const MOST_PARTS = 50;

const oneLine = (text: string): string => text.replace(/\s*\n\s*/g, " ").trim();

/** A line that is one of the original's criteria or steps stands for all of it, with a step's files and detail. */
function partFrom(typed: Typed, key: number, { acceptanceCriteria, implementation }: Ticket): object {
  const criteria = new Map(
    acceptanceCriteria.map(({ description }) => [linesOf(oneLine(description))[0], description]),
  );
  const steps = new Map(
    implementation.steps.map(({ title, action, detail, files }) => [
      linesOf(title)[0],
      { title, action, detail, files },
    ]),
  );
  return {
    key: `part-${key}`,
    title: typed(`title-${key}`),
    acceptanceCriteria: linesOf(typed(`criteria-${key}`)).map((line) => criteria.get(line) ?? line),
    steps: linesOf(typed(`steps-${key}`)).map((line) => steps.get(line) ?? line),
  };
}

export function SplitDialog({
  ticket,
  specification,
}: {
  ticket: Ticket;
  specification: ListedSpecification;
}): ReactNode {
  const [, navigate] = useLocation();
  const [parts, setParts] = useState([1, 2]);
  const isGated = useIsGated(specification);
  const original = {
    criteria: ticket.acceptanceCriteria.map(({ description }) => oneLine(description)).join("\n"),
    steps: ticket.implementation.steps.map(({ title }) => title).join("\n"),
  };

  function split(typed: Typed, form: FormData): Promise<{ tickets: Ticket[] }> {
    const tickets = parts.map((key, index) => ({
      ...partFrom(typed, key, ticket),
      dependsOn: form.has("inOrder") && index > 0 ? [`part-${parts[index - 1]}`] : [],
    }));
    return callTool("ticket", { operation: "split", ticketId: ticket.id, tickets });
  }

  return (
    <ActionDialog
      title={`Split #${ticket.ticketNumber}`}
      submit="Split"
      run={split}
      onDone={({ tickets: [first] }) => first && navigate(ticketPath(first.ticketNumber))}
    >
      <p className="muted">
        The parts take its place{ticket.claim && `, and ${ticket.claim.agent} loses its claim`}. The last one gets each
        open criterion and test that no part has.
      </p>
      {parts.map((key, index) => (
        <fieldset key={key} className="box stack" aria-label={`Part ${index + 1}`}>
          <TextField name={`title-${key}`} label={`Title of part ${index + 1}`} required />
          <div className="field-row part-lists">
            {(["criteria", "steps"] as const).map((list) => (
              <TextArea
                key={list}
                name={`${list}-${key}`}
                label={list === "steps" ? "Steps" : "Acceptance criteria"}
                placeholder="One per line"
                defaultValue={key === 1 ? original[list] : ""}
                required={isGated && original[list] !== ""}
              />
            ))}
          </div>
          {parts.length > 2 && (
            <button
              type="button"
              className="button quiet add-in-place"
              onClick={() => setParts(parts.toSpliced(index, 1))}
            >
              Remove part {index + 1}
            </button>
          )}
        </fieldset>
      ))}
      {parts.length < MOST_PARTS && (
        <button
          type="button"
          className="button quiet add-in-place"
          onClick={() => setParts([...parts, Math.max(...parts) + 1])}
        >
          <Plus /> Add a part
        </button>
      )}
      <label className="row">
        <input type="checkbox" name="inOrder" defaultChecked /> Each part waits for the one before it
      </label>
    </ActionDialog>
  );
}
