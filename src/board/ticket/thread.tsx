import "./thread.css";
import { type ReactNode, useState } from "react";
import type { ThreadEntry, Ticket } from "../api/types.js";
import { MoreButton } from "../ui/loaded.js";
import { Agent, Badge, type Tone } from "../ui/marks.js";
import { Prose } from "../ui/prose.js";
import { Ago } from "../ui/time.js";
import { figure } from "../words.js";
import { DiscoveryLinks } from "./discoveries.js";

const LATEST_SHOWN = 20;

function labelOf({ id, kind, text }: ThreadEntry, { questionId, reviewNotes }: Ticket): [Tone, string] | undefined {
  if (kind === "question") return id === questionId ? ["warning", "Open question"] : ["neutral", "Question"];
  if (kind === "answer") return ["success", "Answer"];
  return kind === "comment" && reviewNotes.includes(text) ? ["accent", "Asked for changes"] : undefined;
}

function Entry({ entry, ticket }: { entry: ThreadEntry; ticket: Ticket }): ReactNode {
  const label = labelOf(entry, ticket);
  const discovery = ticket.discoveries.find(({ summary }) => summary === entry.text);
  return (
    <li className={entry.kind === "notice" ? "stack tight told" : "stack tight box"}>
      <div className="row wrap in-full">
        <Agent name={entry.author} />
        {entry.actor && entry.actor !== entry.author && <small>through {entry.actor}</small>}
        {label && <Badge tone={label[0]}>{label[1]}</Badge>}
        <small>
          <Ago at={entry.createdAt} />
        </small>
      </div>
      <Prose aside={entry.kind === "notice"} text={entry.text} />
      {discovery && <DiscoveryLinks ticketId={ticket.id} discovery={discovery} />}
    </li>
  );
}

/** Oldest first. A long one starts with its latest entries. */
export function Thread({ ticket, entries }: { ticket: Ticket; entries: ThreadEntry[] }): ReactNode {
  const [hidden, setHidden] = useState(Math.max(0, entries.length - LATEST_SHOWN));
  if (entries.length === 0) return <p className="muted">Nobody has written here yet.</p>;
  return (
    <>
      {hidden > 0 && (
        <MoreButton onClick={() => setHidden(Math.max(0, hidden - 100))}>Show earlier ({figure(hidden)})</MoreButton>
      )}
      <ol className="stack thread" aria-label="Thread">
        {entries.slice(hidden).map((entry) => (
          <Entry key={entry.id} entry={entry} ticket={ticket} />
        ))}
      </ol>
    </>
  );
}
