import { BookOpen, FileCode } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Blueprint, DependencyTree, Ticket, TreeTicket } from "../api/types.js";
import { useAll, usePages } from "../api/use-tool.js";
import { specificationPath, withQuery } from "../paths.js";
import { Loaded, ShowMore } from "../ui/loaded.js";
import { StatusIcon, TicketLink } from "../ui/marks.js";
import { Section } from "../ui/page.js";

function Related({ title, action, children }: { title: string; action?: ReactNode; children: ReactNode[] }): ReactNode {
  if (children.length === 0) return null;
  return (
    <Section title={title} action={action}>
      <ul className="checklist">{children}</ul>
    </Section>
  );
}

function neighbour(ticket: TreeTicket): ReactNode {
  return (
    <li key={ticket.id} className="row">
      <StatusIcon status={ticket.status} /> <TicketLink ticket={ticket} />
    </li>
  );
}

export function Relations({ ticket: { id, ticketNumber, specificationId, contracts } }: { ticket: Ticket }): ReactNode {
  const tree = usePages<DependencyTree>("get_dependency_tree", { specificationId, ticketId: id, depth: 1 });
  const blueprints = useAll<Pick<Blueprint, "id" | "title">>("list", {
    type: "blueprints",
    ticketId: id,
    fields: ["title"],
  });
  const graph = (
    <Link
      className="button quiet"
      href={withQuery(specificationPath(specificationId, "graph"), { around: ticketNumber })}
    >
      Graph
    </Link>
  );
  return (
    <>
      <Loaded query={tree}>
        {({ pages }) => {
          const near = pages.flatMap(({ tickets }) => tickets);
          return (
            <>
              <Related title="Depends on" action={graph}>
                {near.filter(({ blocks }) => blocks.includes(id)).map(neighbour)}
              </Related>
              <Related title="Blocks" action={graph}>
                {near.filter(({ dependsOn }) => dependsOn.includes(id)).map(neighbour)}
              </Related>
              <ShowMore query={tree} />
            </>
          );
        }}
      </Loaded>
      <Related title="Contracts">
        {contracts.map(({ path, role, operations }) => (
          <li key={`${role} ${path}`} className="row top">
            <FileCode className="neutral" />
            <p className="grow">
              <span className="muted">{role}</span> {path} <code className="muted">{operations?.join(", ")}</code>
            </p>
          </li>
        ))}
      </Related>
      <Related title="Blueprints">
        {(blueprints.data ?? []).map((blueprint) => (
          <li key={blueprint.id} className="row">
            <BookOpen className="neutral" />
            <Link className="plain truncate" href={specificationPath(specificationId, "blueprints")}>
              {blueprint.title}
            </Link>
          </li>
        ))}
      </Related>
    </>
  );
}
