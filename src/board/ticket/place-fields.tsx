// Where a ticket goes: a specification, and one of its epics.
import type { ReactNode } from "react";
import { inboxFirst, type ListedSpecification, useEpics } from "../api/queries.js";
import { callTool } from "../api/request.js";
import type { Epic, Page } from "../api/types.js";
import { isEditable } from "../specification/plan-state.js";
import { Options, SelectField, TextField, titlesById } from "../ui/fields.js";
import type { Typed } from "../ui/form.js";
import { Failure } from "../ui/loaded.js";
import { changePlan } from "./calls.js";

function EpicField({ specification, epicId }: { specification: ListedSpecification; epicId?: string }): ReactNode {
  const { data: epics, error, refetch } = useEpics(specification.id);
  if (!epics && error) return <Failure error={error} retry={refetch} />;
  if (epics?.length === 0) {
    return <TextField name="newEpic" label="Its first epic" defaultValue={specification.title} required />;
  }
  return (
    <SelectField key={String(!epics)} name="epicId" label="Epic" defaultValue={epicId} aria-busy={!epics} required>
      <Options of={titlesById(epics)} />
    </SelectField>
  );
}

interface PlaceProps {
  among: ListedSpecification[];
  chosen: ListedSpecification | undefined;
  onChoose(id: string): void;
  /** The epic to start with. */
  epicId?: string;
  /** The inbox appears with its first ticket, so a new ticket may choose it before it is there. */
  offersNewInbox?: boolean;
}

export function PlaceFields({ among, chosen, onChoose, epicId, offersNewInbox }: PlaceProps): ReactNode {
  const open = inboxFirst(among.filter(isEditable));
  return (
    <div className="field-row">
      <SelectField label="Specification" value={chosen?.id ?? ""} onChange={(event) => onChoose(event.target.value)}>
        {offersNewInbox && open[0]?.kind !== "inbox" && <option value="">Inbox</option>}
        <Options of={titlesById(open)} />
      </SelectField>
      {chosen?.kind === "feature" && <EpicField key={chosen.id} specification={chosen} epicId={epicId} />}
    </div>
  );
}

/** The id of the epic that the fields name, which is made first if it is new. The inbox has only one. */
export async function chosenEpic(chosen: ListedSpecification | undefined, typed: Typed): Promise<string | undefined> {
  if (chosen?.kind === "inbox") {
    const { items } = await callTool<Page<Epic>>("list", { type: "epics", specificationId: chosen.id });
    return items[0]?.id;
  }
  const title = typed("newEpic");
  if (!chosen || !title) return typed("epicId");
  return (await changePlan<{ id: string }>(chosen.id, "create_epic", { title, description: title })).id;
}
