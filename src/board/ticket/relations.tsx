import { BookOpen, FileCode } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Blueprint, Ticket } from "../api/types.js";
import { useAll } from "../api/use-tool.js";
import { specificationPath } from "../paths.js";
import { Loaded } from "../ui/loaded.js";
import { Section } from "../ui/page.js";

export function Contracts({ contracts }: Pick<Ticket, "contracts">): ReactNode {
  return (
    <Section title="Contracts">
      <ul className="checklist">
        {contracts.map(({ path, role, operations }) => (
          <li key={`${role} ${path}`} className="row top">
            <FileCode className="neutral" />
            <p className="grow">
              <span className="muted">{role}</span> {path} <code className="muted">{operations?.join(", ")}</code>
            </p>
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function LinkedBlueprints({ ticket: { id, specificationId } }: { ticket: Ticket }): ReactNode {
  const args = { type: "blueprints", ticketId: id, fields: ["title"] };
  return (
    <Section title="Blueprints">
      <Loaded query={useAll<Pick<Blueprint, "id" | "title">>("list", args)}>
        {(blueprints) => (
          <ul className="checklist">
            {blueprints.map((blueprint) => (
              <li key={blueprint.id} className="row top">
                <BookOpen className="neutral" />
                <Link className="plain" href={specificationPath(specificationId, "blueprints")}>
                  {blueprint.title}
                </Link>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
    </Section>
  );
}
