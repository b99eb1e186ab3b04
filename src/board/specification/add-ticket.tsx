import type { ReactNode } from "react";
import type { ListedEpic } from "../api/queries.js";
import { callTool } from "../api/request.js";
import { useSession } from "../api/session.js";
import type { Specification } from "../api/types.js";
import { ActionDialog, type Typed } from "../ui/dialog.js";
import { Options, SelectField, TextArea, TextField, titlesById } from "../ui/fields.js";
import { COMPLEXITIES, PRIORITIES } from "../words.js";
import { linesOf, ticketsNamedIn } from "./typed-lists.js";

function ticketFrom(typed: Typed): object {
  return {
    ...{ title: typed("title"), description: typed("description") },
    ...{ epicId: typed("epicId"), priority: typed("priority"), complexity: typed("complexity") },
    acceptanceCriteria: linesOf(typed("criteria")),
    steps: linesOf(typed("steps")),
    testCommands: linesOf(typed("tests")),
    dependsOn: ticketsNamedIn(typed("dependsOn")),
  };
}

export function AddTicket({ specification, epics }: { specification: Specification; epics: ListedEpic[] }): ReactNode {
  const isGated = useSession().project.settings.planningGate && specification.status !== "planning";
  const create = (typed: Typed): Promise<unknown> =>
    callTool("action_planning_session", {
      specificationId: specification.id,
      operation: { type: "create_ticket", ...ticketFrom(typed) },
    });
  return (
    <ActionDialog title="Add a ticket" submit="Add ticket" run={create}>
      {isGated && (
        <p className="muted">An agent may claim it at once, so it needs a description, criteria and steps.</p>
      )}
      <TextField name="title" label="Title" required />
      <TextArea name="description" label="Description" placeholder="Markdown" />
      <TextArea name="criteria" label="Acceptance criteria" placeholder="One per line" rows={2} />
      <TextArea name="steps" label="Steps" placeholder="One per line" rows={2} />
      <TextArea name="tests" label="Test commands" placeholder="One per line" rows={1} />
      <div className="field-row">
        <SelectField name="epicId" label="Epic">
          <Options of={titlesById(epics)} />
        </SelectField>
        <SelectField name="priority" label="Priority" defaultValue="medium">
          <Options of={PRIORITIES} />
        </SelectField>
        <SelectField name="complexity" label="Size" defaultValue="medium">
          <Options of={COMPLEXITIES} />
        </SelectField>
        <TextField name="dependsOn" label="Depends on" placeholder="#12, #14" />
      </div>
    </ActionDialog>
  );
}
