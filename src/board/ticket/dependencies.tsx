import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useSpecifications } from "../api/queries.js";
import type { DependencyTree, TreeTicket } from "../api/types.js";
import { useAction, usePages } from "../api/use-tool.js";
import { specificationPath, withQuery } from "../paths.js";
import { useOpenDialog } from "../ui/dialog.js";
import { titlesById } from "../ui/fields.js";
import { Failure, Loaded, ShowMore } from "../ui/loaded.js";
import { StatusIcon, TicketLink } from "../ui/marks.js";
import { Section } from "../ui/page.js";
import { AddDependencyDialog } from "./add-dependency.js";
import { editTicket } from "./calls.js";
import type { TicketProps } from "./rights.js";

function Neighbours({ tickets, remove }: { tickets: TreeTicket[]; remove?(id: string): void }): ReactNode {
  const homes = titlesById(useSpecifications().data);
  return (
    <ul className="checklist">
      {tickets.map((ticket) => (
        <li key={ticket.id} className="row top in-full">
          <StatusIcon status={ticket.status} />
          <p className="grow">
            <TicketLink ticket={ticket} /> {ticket.specificationId && <small>in {homes[ticket.specificationId]}</small>}
          </p>
          {remove && (
            <button
              type="button"
              className="icon-button"
              aria-label={`Stop waiting for #${ticket.ticketNumber}`}
              onClick={() => remove(ticket.id)}
            >
              <X />
            </button>
          )}
        </li>
      ))}
    </ul>
  );
}

export function Dependencies({ ticket, may }: TicketProps): ReactNode {
  const { id, ticketNumber, specificationId } = ticket;
  const open = useOpenDialog();
  const tree = usePages<DependencyTree>("get_dependency_tree", { specificationId, ticketId: id, depth: 1 });
  const removal = useAction((upstream: string) => editTicket(ticket, { removeDependsOn: [upstream] }));
  const graph = (
    <Link
      className="button quiet"
      href={withQuery(specificationPath(specificationId, "graph"), { around: ticketNumber })}
    >
      Graph
    </Link>
  );
  return (
    <Loaded query={tree}>
      {({ pages }) => {
        const near = pages.flatMap(({ tickets }) => tickets);
        const upstream = near.filter(({ blocks }) => blocks.includes(id));
        const downstream = near.filter(({ dependsOn }) => dependsOn.includes(id));
        return (
          <>
            {(may.edit || upstream.length > 0) && (
              <Section title="Depends on" action={upstream.length > 0 && graph}>
                <div className="stack tight">
                  <Neighbours tickets={upstream} remove={may.edit ? removal.mutate : undefined} />
                  <Failure error={removal.error} />
                  {may.edit && (
                    <button
                      type="button"
                      className="button quiet add-in-place"
                      onClick={() => open(<AddDependencyDialog ticket={ticket} />)}
                    >
                      <Plus /> Add dependency
                    </button>
                  )}
                </div>
              </Section>
            )}
            {downstream.length > 0 && (
              <Section title="Blocks" action={upstream.length === 0 && graph}>
                <Neighbours tickets={downstream} />
              </Section>
            )}
            <ShowMore query={tree} />
          </>
        );
      }}
    </Loaded>
  );
}
