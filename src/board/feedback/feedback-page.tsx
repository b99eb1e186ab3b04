import type { ReactNode } from "react";
import { callTool } from "../api/request.js";
import { useMay } from "../api/session.js";
import type { Feedback, Page as Paged } from "../api/types.js";
import { useAction, usePages } from "../api/use-tool.js";
import { Failure, PagedList } from "../ui/loaded.js";
import { Badge, type Tone } from "../ui/marks.js";
import { Page } from "../ui/page.js";
import { Prose } from "../ui/prose.js";
import { useQueryString } from "../ui/query-string.js";
import { Tabs } from "../ui/tabs.js";
import { Ago } from "../ui/time.js";

const TONES: Record<Feedback["category"], Tone> = {
  bug: "danger",
  question: "accent",
  feature: "neutral",
  improvement: "neutral",
};

function Entry({ entry }: { entry: Feedback }): ReactNode {
  const resolve = useAction(() => callTool("feedback", { operation: "resolve", id: entry.id }));
  const mayResolve = useMay("write") && entry.status === "open";
  return (
    <li className="row top">
      <div className="grow stack tight">
        <strong>{entry.summary}</strong>
        <Prose text={entry.details} />
        <div className="row wrap">
          <Badge tone={TONES[entry.category]}>{entry.category}</Badge>
          <small>
            {entry.submittedBy} · <Ago at={entry.createdAt} />
          </small>
        </div>
        <Failure error={resolve.error} />
      </div>
      {mayResolve && (
        <button type="button" className="button" aria-busy={resolve.isPending} onClick={() => resolve.mutate()}>
          Resolve
        </button>
      )}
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
