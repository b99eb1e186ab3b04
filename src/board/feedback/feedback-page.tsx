import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Feedback, Page as Paged } from "../api/types.js";
import { usePages } from "../api/use-tool.js";
import { ticketPath } from "../paths.js";
import { PagedList } from "../ui/loaded.js";
import { Badge, type Tone } from "../ui/marks.js";
import { Page } from "../ui/page.js";
import { Prose } from "../ui/prose.js";
import { useQueryString } from "../ui/query-string.js";
import { Tabs } from "../ui/tabs.js";
import { Ago } from "../ui/time.js";
import { ResolveButton } from "./resolve.js";

const TONES: Record<Feedback["category"], Tone> = {
  bug: "danger",
  question: "accent",
  feature: "neutral",
  improvement: "neutral",
};

function Entry({ entry }: { entry: Feedback }): ReactNode {
  return (
    <li className="row top">
      <div className="grow stack tight">
        <strong>{entry.summary}</strong>
        <Prose text={entry.details} />
        {entry.answer && (
          <div className="notice success">
            <Prose text={entry.answer} />
          </div>
        )}
        <div className="row wrap">
          <Badge tone={TONES[entry.category]}>{entry.category}</Badge>
          <small>
            {entry.submittedBy} · <Ago at={entry.createdAt} />
          </small>
          {entry.ticketId && <Link href={ticketPath(entry.ticketId)}>It became a ticket</Link>}
        </div>
      </div>
      {entry.status === "open" && <ResolveButton id={entry.id} category={entry.category} />}
    </li>
  );
}

export function FeedbackPage(): ReactNode {
  const [get] = useQueryString();
  const status = get("status") === "resolved" ? "resolved" : "open";
  const entries = usePages<Paged<Feedback>>("feedback", { operation: "list", status });
  const tabs = [
    { title: "Open", href: "/feedback", current: status === "open" },
    { title: "Resolved", href: "/feedback?status=resolved", current: status === "resolved" },
  ];
  return (
    <Page title="Feedback">
      <div className="toolbar">
        <Tabs label="Feedback" tabs={tabs} />
      </div>
      <div className="content stack">
        <PagedList query={entries} empty={`No ${status} feedback. Agents leave bugs, ideas and questions here.`}>
          {(entry) => <Entry key={entry.id} entry={entry} />}
        </PagedList>
      </div>
    </Page>
  );
}
