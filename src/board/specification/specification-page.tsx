import { Plus } from "lucide-react";
import { type ComponentType, lazy, type ReactNode, Suspense } from "react";
import { useSearchParams } from "wouter";
import type { Specification } from "../api/types.js";
import { useTool } from "../api/use-tool.js";
import { specificationPath } from "../paths.js";
import { useNewTicket } from "../ticket/use-new-ticket.js";
import { Loaded, Loading } from "../ui/loaded.js";
import { Completion, SpecificationBadge } from "../ui/marks.js";
import { NotFound, Page } from "../ui/page.js";
import { Tabs } from "../ui/tabs.js";
import { Blueprints } from "./blueprints.js";
import { Columns } from "./columns.js";
import { Plan } from "./plan.js";
import { isEditable } from "./plan-state.js";
import { Progress } from "./progress.js";
import { Review } from "./review.js";

interface Tab {
  name?: string;
  title: string;
  View: ComponentType<{ specification: Specification }>;
  /** The inbox is never planned or reviewed. */
  needsPlan?: boolean;
}

const TABS: Tab[] = [
  { title: "Tickets", View: Columns },
  { name: "graph", title: "Graph", View: lazy(() => import("../graph/graph-view.js")) },
  { name: "plan", title: "Plan", View: Plan, needsPlan: true },
  { name: "blueprints", title: "Blueprints", View: Blueprints, needsPlan: true },
  { name: "progress", title: "Progress", View: Progress },
  { name: "review", title: "Review", View: Review, needsPlan: true },
];

function AddTicketButton({ specification }: { specification: Specification }): ReactNode {
  const newTicket = useNewTicket();
  if (!newTicket || !isEditable(specification)) return null;
  return (
    <button type="button" className="button" onClick={newTicket}>
      <Plus /> Add ticket
    </button>
  );
}

function SpecificationView({ specification, tab }: { specification: Specification; tab?: string }): ReactNode {
  const { id, kind, title, status, repository } = specification;
  // Each tab hands the filters on to the next, so that they are there on the way back.
  const [filters] = useSearchParams();
  const query = filters.size > 0 ? `?${filters}` : "";
  const offered = TABS.filter(({ needsPlan }) => kind === "feature" || !needsPlan);
  const View = offered.find(({ name }) => name === tab)?.View;
  if (!View) return <NotFound what="page" />;
  const tabs = offered.map((each) => ({
    title: each.title,
    href: specificationPath(id, each.name) + query,
    current: each.name === tab,
  }));
  return (
    <Page
      title={title}
      badge={kind === "feature" && <SpecificationBadge status={status} />}
      actions={<AddTicketButton specification={specification} />}
    >
      <div className="toolbar">
        <Tabs label="Specification" tabs={tabs} />
        <div className="actions wide-only">
          {repository && <small className="truncate home-repository">{repository}</small>}
          <Completion of={specification} />
        </div>
      </div>
      <Suspense fallback={<Loading />}>
        <View specification={specification} />
      </Suspense>
    </Page>
  );
}

export function SpecificationPage({ id, tab }: { id: string; tab?: string }): ReactNode {
  return (
    <Loaded
      query={useTool<Specification>("get", { type: "specification", id })}
      missing={<NotFound what="specification" />}
    >
      {(specification) => <SpecificationView specification={specification} tab={tab} />}
    </Loaded>
  );
}
