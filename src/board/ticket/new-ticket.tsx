import "./ticket.css";
import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { useSpecifications } from "../api/queries.js";
import { callTool } from "../api/request.js";
import type { Ticket } from "../api/types.js";
import { ticketPath } from "../paths.js";
import { isEditable, isFinished, useIsGated } from "../specification/plan-state.js";
import { ActionDialog } from "../ui/dialog.js";
import { Options, SelectField, TextArea, TextField } from "../ui/fields.js";
import type { Typed } from "../ui/form.js";
import { COMPLEXITIES, PRIORITIES } from "../words.js";
import { chosenEpic, PlaceFields } from "./place-fields.js";
import { linesOf, tagsIn, ticketsNamedIn } from "./typed-lists.js";

function ticketFrom(typed: Typed): object {
  return {
    title: typed("title"),
    description: typed("description"),
    priority: typed("priority"),
    complexity: typed("complexity"),
    assignee: typed("assignee"),
    repository: typed("repository"),
    tags: tagsIn(typed("tags")),
    acceptanceCriteria: linesOf(typed("acceptanceCriteria")),
    steps: linesOf(typed("steps")),
    testCommands: linesOf(typed("testCommands")),
    dependsOn: ticketsNamedIn(typed("dependsOn")),
  };
}

function Details({ repository }: { repository?: string }): ReactNode {
  return (
    <div className="stack">
      <TextArea name="acceptanceCriteria" label="Acceptance criteria" placeholder="One per line" rows={2} />
      <TextArea name="steps" label="Steps" placeholder="One per line" rows={2} />
      <TextArea name="testCommands" label="Test commands" placeholder="One per line" rows={1} />
      <div className="field-row">
        <TextField name="dependsOn" label="Depends on" placeholder="#12, #14" />
        <TextField name="tags" label="Tags" placeholder="api, billing" />
      </div>
      <div className="field-row">
        <TextField name="assignee" label="Assignee" placeholder="Anyone" />
        <TextField name="repository" label="Repository" placeholder={repository} />
      </div>
    </div>
  );
}

/** It starts in the given specification and epic, or else in the inbox. A ticket that goes elsewhere is opened. */
export function NewTicketDialog({ specificationId, epicId }: { specificationId?: string; epicId?: string }): ReactNode {
  const [, navigate] = useLocation();
  const all = useSpecifications().data ?? [];
  const [chosenId, choose] = useState(specificationId);
  const chosen =
    all.find((each) => each.id === chosenId && isEditable(each)) ?? all.find(({ kind }) => kind === "inbox");
  const isGated = useIsGated(chosen);

  async function create(typed: Typed): Promise<{ ticket: Ticket }> {
    const place = chosen?.kind === "feature" && { epicId: await chosenEpic(chosen, typed) };
    return callTool("ticket", { operation: "create", ...ticketFrom(typed), ...place });
  }

  return (
    <ActionDialog
      title="Add a ticket"
      submit="Add ticket"
      run={create}
      onDone={({ ticket }) => ticket.specificationId !== specificationId && navigate(ticketPath(ticket.ticketNumber))}
    >
      <TextField name="title" label="Title" required />
      <TextArea name="description" label="Description" placeholder="Markdown" />
      <PlaceFields among={all} chosen={chosen} onChoose={choose} epicId={epicId} offersNewInbox />
      {isGated && (
        <p className="muted">
          An agent may claim it at once, so it needs a description, criteria and steps. In the inbox a title is enough.
          {chosen && isFinished(chosen) && " It takes this specification back to work."}
        </p>
      )}
      <div className="field-row">
        <SelectField name="priority" label="Priority" defaultValue="medium">
          <Options of={PRIORITIES} />
        </SelectField>
        <SelectField name="complexity" label="Size" defaultValue="medium">
          <Options of={COMPLEXITIES} />
        </SelectField>
      </div>
      <details className="more-fields" open={chosen?.kind === "feature"}>
        <summary className="muted">Criteria, steps, dependencies and more</summary>
        <Details repository={chosen?.repository} />
      </details>
    </ActionDialog>
  );
}
