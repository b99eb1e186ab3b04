import type { ComponentProps, ReactNode } from "react";
import { Link } from "wouter";
import { useEpics } from "../api/queries.js";
import { specificationPath, withQuery } from "../paths.js";
import { titlesById } from "../ui/fields.js";
import { InPlace } from "../ui/in-place.js";
import { Badge, PriorityIcon, StatusIcon } from "../ui/marks.js";
import { Ago } from "../ui/time.js";
import { COMPLEXITIES, dayInWords, effort, PRIORITIES, TICKET_STATUSES } from "../words.js";
import { editTicket, setOrClear } from "./calls.js";
import { dayOf, startOf } from "./days.js";
import { Origin } from "./origin.js";
import { Choice, Property } from "./property.js";
import type { TicketProps } from "./rights.js";
import { tagsIn } from "./typed-lists.js";

/** A property that may be empty. Then it shows only to who can set it. */
function Optional({ none = "None", children, ...edit }: ComponentProps<typeof InPlace> & { none?: string }): ReactNode {
  if (!edit.value && !edit.editable) return null;
  return (
    <Property name={edit.label}>
      <InPlace {...edit}>{edit.value ? children : <span className="muted">{none}</span>}</InPlace>
    </Property>
  );
}

function EpicChoice({ ticket, may }: TicketProps): ReactNode {
  const epics = titlesById(useEpics(ticket.specificationId).data);
  const save = (epicId: string): Promise<unknown> => editTicket(ticket, { epicId });
  return <Choice label="Epic" value={ticket.epicId} of={epics} editable={may.edit} save={save} />;
}

function Tags({ ticket, may }: TicketProps): ReactNode {
  const tags = [...new Set(ticket.tags)];
  function save(text: string | undefined): Promise<unknown> {
    // A tag from an agent may hold a comma.
    const typed = tagsIn(text);
    const kept = tags.filter((tag) => tagsIn(tag).every((piece) => typed.includes(piece)));
    const addTags = typed.filter((tag) => !kept.flatMap(tagsIn).includes(tag));
    return editTicket(ticket, { addTags, removeTags: tags.filter((tag) => !kept.includes(tag)) });
  }
  return (
    <Optional
      name="addTags"
      label="Tags"
      value={tags.join(", ")}
      hint="Separate them with commas."
      editable={may.edit}
      save={save}
    >
      <div className="row wrap">
        {tags.map((tag) => (
          <Link key={tag} className="plain row" href={withQuery(specificationPath(ticket.specificationId), { tag })}>
            <Badge>{tag}</Badge>
          </Link>
        ))}
      </div>
    </Optional>
  );
}

export function Properties({ ticket, may, hasEpics }: TicketProps & { hasEpics: boolean }): ReactNode {
  const { status, priority, complexity, estimatedMinutes, assignee, notBefore, repository, completedAt, cancelledAt } =
    ticket;
  const field = (name: string, read: (text: string) => unknown = (text) => text) => ({
    name,
    editable: may.edit,
    save: async (text: string | undefined) => editTicket(ticket, setOrClear(name, text && read(text))),
  });
  return (
    <dl className="properties in-full">
      <Property name="Status">
        <div className="row">
          <StatusIcon status={status} /> {TICKET_STATUSES[status]}
        </div>
      </Property>
      <Choice
        label="Priority"
        editable={may.edit}
        save={(chosen) => editTicket(ticket, { priority: chosen })}
        value={priority}
        of={PRIORITIES}
        icon={<PriorityIcon priority={priority} />}
      />
      <Choice
        label="Size"
        editable={may.edit}
        save={(chosen) => editTicket(ticket, { complexity: chosen })}
        value={complexity}
        of={COMPLEXITIES}
      />
      {hasEpics && <EpicChoice ticket={ticket} may={may} />}
      <Optional
        {...field("assignee")}
        label="Assignee"
        value={assignee}
        none="Anyone"
        hint="The name of a token or a member. Only they are given it."
      >
        {assignee}
      </Optional>
      <Optional
        {...field("notBefore", startOf)}
        label="Deferred to"
        type="date"
        value={notBefore && dayOf(notBefore)}
        none="Not deferred"
        hint="Nobody can claim it before that day."
      >
        {notBefore && (
          <time dateTime={notBefore} title={new Date(notBefore).toLocaleString()}>
            {dayInWords(notBefore)}
          </time>
        )}
      </Optional>
      <Optional
        {...field("estimatedMinutes", Number)}
        label="Estimate"
        type="number"
        value={estimatedMinutes?.toString()}
        hint="In minutes."
      >
        {effort(estimatedMinutes ?? 0)}
      </Optional>
      <Tags ticket={ticket} may={may} />
      <Optional
        {...field("repository")}
        label="Repository"
        value={repository}
        hint="Left empty, it is the specification's."
      >
        {repository}
      </Optional>
      <Origin ticket={ticket} />
      <Property name={cancelledAt ? "Cancelled" : completedAt ? "Completed" : "Created"}>
        <Ago at={cancelledAt ?? completedAt ?? ticket.createdAt} />
      </Property>
    </dl>
  );
}
