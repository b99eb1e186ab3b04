import { Lightbulb } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Discovery } from "../api/types.js";
import { ticketPath } from "../paths.js";
import { keyed } from "../ui/keyed.js";
import { Prose } from "../ui/prose.js";

/** What a discovery is about, as the ticket `ticketId` shows it. */
export function DiscoveryLinks({ ticketId, discovery }: { ticketId: string; discovery: Discovery }): ReactNode {
  const { files, operations = [], followUpId, ticketId: source } = discovery;
  return (
    <small className="row wrap">
      <code>{[...files, ...operations].join(", ")}</code>
      {source && source !== ticketId && <Link href={ticketPath(source)}>The ticket that caused it</Link>}
      {followUpId && <Link href={ticketPath(followUpId)}>Follow-up ticket</Link>}
    </small>
  );
}

export function Discoveries({ ticketId, discoveries }: { ticketId: string; discoveries: Discovery[] }): ReactNode {
  return (
    <ul className="checklist">
      {keyed(discoveries).map(([key, discovery]) => (
        <li key={key} className="row top">
          <Lightbulb className="warning" />
          <div className="grow">
            <Prose text={discovery.summary} />
            <DiscoveryLinks ticketId={ticketId} discovery={discovery} />
          </div>
        </li>
      ))}
    </ul>
  );
}
