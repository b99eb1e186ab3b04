import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useEpics } from "../api/queries.js";
import type { Epic } from "../api/types.js";
import { specificationPath, withQuery } from "../paths.js";
import { changePlan } from "../ticket/calls.js";
import { NewTicketDialog } from "../ticket/new-ticket.js";
import { ActionDialog, DialogButton } from "../ui/dialog.js";
import { TextArea, TextField } from "../ui/fields.js";
import type { Typed } from "../ui/form.js";
import { Empty, Loaded } from "../ui/loaded.js";
import { Completion } from "../ui/marks.js";
import { Section } from "../ui/page.js";
import { Prose } from "../ui/prose.js";
import { ShortList } from "../ui/short-list.js";

function EpicDialog({ specificationId, epic }: { specificationId: string; epic?: Epic }): ReactNode {
  function save(typed: Typed): Promise<unknown> {
    const fields = { epicId: epic?.id, title: typed("title"), description: typed("description") };
    return changePlan(specificationId, epic ? "update_epic" : "create_epic", fields);
  }
  return (
    <ActionDialog title={epic ? "Edit the epic" : "Add an epic"} submit={epic ? "Save" : "Add epic"} run={save}>
      <TextField name="title" label="Title" defaultValue={epic?.title} required />
      <TextArea
        name="description"
        label="Description"
        hint="Each agent on one of its tickets reads this."
        defaultValue={epic?.description}
        required
      />
    </ActionDialog>
  );
}

function DeleteDialog({ epic: { id, specificationId, title } }: { epic: Epic }): ReactNode {
  return (
    <ActionDialog
      title="Delete this epic?"
      submit="Delete"
      danger
      run={() => changePlan(specificationId, "delete_epic", { epicId: id })}
    >
      <p>
        <strong>{title}</strong> has no tickets. Deleting it cannot be undone.
      </p>
    </ActionDialog>
  );
}

function EpicRow({ epic, editable }: { epic: Epic; editable: boolean }): ReactNode {
  const { id, specificationId, title, description, ticketCount, cancelledTicketCount } = epic;
  return (
    <li className="stack tight">
      <div className="row">
        <Link className="plain grow" href={withQuery(specificationPath(specificationId), { epic: id })}>
          <strong>{title}</strong>
        </Link>
        <Completion of={epic} />
      </div>
      <Prose aside text={description} />
      {editable && (
        <div className="row wrap row-actions">
          <DialogButton look="quiet" dialog={<NewTicketDialog specificationId={specificationId} epicId={id} />}>
            Add a ticket…
          </DialogButton>
          <DialogButton look="quiet" dialog={<EpicDialog specificationId={specificationId} epic={epic} />}>
            Edit…
          </DialogButton>
          {ticketCount + cancelledTicketCount === 0 && (
            <DialogButton look="quiet" dialog={<DeleteDialog epic={epic} />}>
              Delete…
            </DialogButton>
          )}
        </div>
      )}
    </li>
  );
}

export function Epics({ specificationId, editable }: { specificationId: string; editable: boolean }): ReactNode {
  const epics = useEpics(specificationId);
  const add = editable && (
    <DialogButton look="quiet" dialog={<EpicDialog specificationId={specificationId} />}>
      <Plus /> Add epic
    </DialogButton>
  );
  return (
    <Section title="Epics" count={epics.data?.length} action={add}>
      <Loaded query={epics}>
        {(all) =>
          all.length === 0 ? (
            <Empty>None yet. An epic is a part of the feature, and holds its tickets.</Empty>
          ) : (
            <ShortList first={20}>
              {all.map((epic) => (
                <EpicRow key={epic.id} epic={epic} editable={editable} />
              ))}
            </ShortList>
          )
        }
      </Loaded>
    </Section>
  );
}
