import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { EventItem } from "../activity/event-item.js";
import { useTicketHistory } from "../api/queries.js";
import { useMay } from "../api/session.js";
import type { ThreadEntry, Ticket } from "../api/types.js";
import { withQuery } from "../paths.js";
import { Loaded, PagedList } from "../ui/loaded.js";
import { useQueryString } from "../ui/query-string.js";
import { Tabs } from "../ui/tabs.js";
import { ReplyBox } from "./reply-box.js";
import { Thread } from "./thread.js";

function History({ ticketId }: { ticketId: string }): ReactNode {
  const events = useTicketHistory(ticketId);
  return (
    <PagedList query={events} className="events in-full" empty="The log has nothing about this ticket.">
      {(event) => <EventItem key={event.id} event={event} />}
    </PagedList>
  );
}

/** What was said about a ticket, or what happened to it. */
export function Discussion({ ticket, thread }: { ticket: Ticket; thread: UseQueryResult<ThreadEntry[]> }): ReactNode {
  const [path] = useLocation();
  const [get] = useQueryString();
  const mayWrite = useMay("write");
  const showsHistory = get("show") === "history";
  const tabs = [
    { title: "Thread", href: path, current: !showsHistory },
    { title: "History", href: withQuery(path, { show: "history" }), current: showsHistory },
  ];
  return (
    <section className="stack discussion" aria-label="Thread and history">
      <Tabs label="Thread or history" tabs={tabs} />
      {showsHistory ? (
        <History ticketId={ticket.id} />
      ) : (
        <Loaded query={thread}>{(entries) => <Thread ticket={ticket} entries={entries} />}</Loaded>
      )}
      {mayWrite && <ReplyBox ticket={ticket} />}
    </section>
  );
}
