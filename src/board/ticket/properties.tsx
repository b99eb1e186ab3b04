import type { ReactNode } from "react";
import { Link } from "wouter";
import { type ListedSpecification, useEpics } from "../api/queries.js";
import { callTool } from "../api/request.js";
import { useMay } from "../api/session.js";
import type { Ticket } from "../api/types.js";
import { useAction } from "../api/use-tool.js";
import { specificationPath, withQuery } from "../paths.js";
import { isEditable } from "../specification/plan-state.js";
import { Options } from "../ui/fields.js";
import { Failure } from "../ui/loaded.js";
import { Badge, PriorityIcon, StatusIcon } from "../ui/marks.js";
import { Ago } from "../ui/time.js";
import { COMPLEXITIES, effort, PRIORITIES, TICKET_STATUSES } from "../words.js";

function Property({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <>
      <dt className="muted">{name}</dt>
      <dd className="row wrap">{children}</dd>
    </>
  );
}

export function Properties({
  ticket,
  specification,
}: {
  ticket: Ticket;
  specification?: ListedSpecification;
}): ReactNode {
  const { id, specificationId, status, priority, complexity, estimatedMinutes, tags, completedAt } = ticket;
  const epic = useEpics(specificationId).data?.find((each) => each.id === ticket.epicId);
  const isUnclaimed = status === "pending" || status === "ready";
  const mayEdit = useMay("write") && isUnclaimed && specification && isEditable(specification);
  const prioritise = useAction((priority: string) =>
    callTool("action_planning_session", {
      specificationId,
      operation: { type: "ticket_general_actions", ticketId: id, priority },
    }),
  );
  const filtered = (filter: Record<string, string>): string => withQuery(specificationPath(specificationId), filter);
  return (
    <div className="stack">
      <dl className="properties">
        <Property name="Status">
          <StatusIcon status={status} /> {TICKET_STATUSES[status]}
        </Property>
        <Property name="Priority">
          <PriorityIcon priority={priority} />
          {mayEdit ? (
            <select
              aria-label="Priority"
              value={prioritise.isPending ? prioritise.variables : priority}
              onChange={(event) => prioritise.mutate(event.target.value)}
            >
              <Options of={PRIORITIES} />
            </select>
          ) : (
            PRIORITIES[priority]
          )}
        </Property>
        <Property name="Size">
          {COMPLEXITIES[complexity]} {estimatedMinutes && <span className="muted">{effort(estimatedMinutes)}</span>}
        </Property>
        <Property name="Epic">
          {epic && (
            <Link className="plain truncate" href={filtered({ epic: epic.id })}>
              {epic.title}
            </Link>
          )}
        </Property>
        {tags.length > 0 && (
          <Property name="Tags">
            {[...new Set(tags)].map((tag) => (
              <Link key={tag} className="plain row" href={filtered({ tag })}>
                <Badge>{tag}</Badge>
              </Link>
            ))}
          </Property>
        )}
        <Property name={completedAt ? "Completed" : "Created"}>
          <Ago at={completedAt ?? ticket.createdAt} />
        </Property>
      </dl>
      <Failure error={prioritise.error} />
    </div>
  );
}
