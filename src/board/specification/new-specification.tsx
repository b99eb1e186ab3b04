import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { callTool } from "../api/request.js";
import type { Specification } from "../api/types.js";
import { specificationPath } from "../paths.js";
import { linesOf } from "../ticket/typed-lists.js";
import { ActionDialog } from "../ui/dialog.js";
import { TextArea, TextField } from "../ui/fields.js";
import type { Typed } from "../ui/form.js";

/** A draft can hold nothing, so its planning starts at once. */
async function create(typed: Typed): Promise<string> {
  const { id } = await callTool<Specification>("create_specification", {
    title: typed("title"),
    description: typed("description"),
    goals: linesOf(typed("goals")),
    repository: typed("repository"),
  });
  await callTool("start_planning_session", { specificationId: id });
  return id;
}

export function NewSpecificationDialog(): ReactNode {
  const [, navigate] = useLocation();
  return (
    <ActionDialog
      title="New specification"
      submit="Create specification"
      run={create}
      onDone={(id) => navigate(specificationPath(id, "plan"))}
    >
      <TextField name="title" label="Title" required />
      <TextArea name="description" label="Description" placeholder="What to build and why, in Markdown" rows={4} />
      <TextArea name="goals" label="Goals" placeholder="One per line" rows={2} />
      <TextField
        name="repository"
        label="Repository"
        placeholder="acme/orders"
        hint="Optional. Its tickets inherit it."
      />
      <p className="muted">Next, you or an agent divide it into epics and tickets.</p>
    </ActionDialog>
  );
}
