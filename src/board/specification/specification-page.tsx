import { Plus } from "lucide-react";
import { type ComponentType, lazy, type ReactNode, Suspense } from "react";
import { useMay } from "../api/session.js";
import type { Specification } from "../api/types.js";
import { useTool } from "../api/use-tool.js";
import { specificationPath } from "../paths.js";
import { NewTicketDialog } from "../ticket/new-ticket.js";
import { DialogButton } from "../ui/dialog.js";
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

const TABS: { name?: string; title: string; View: ComponentType<{ specification: Specification }> }[] = [
  { title: "Tickets", View: Columns },
  { name: "graph", title: "Graph", View: lazy(() => import("../graph/graph-view.js")) },
  { name: "plan", title: "Plan", View: Plan },
  { name: "blueprints", title: "Blueprints", View: Blueprints },
  { name: "progress", title: "Progress", View: Progress },
  { name: "review", title: "Review", View: Review },
];

function AddTicketButton({ specification }: { specification: Specification }): ReactNode {
  if (!useMay("write") || !isEditable(specification)) return null;
  return (
    <DialogButton dialog={<NewTicketDialog specificationId={specification.id} />}>
      <Plus /> Add ticket
    </DialogButton>
  );
}

export function SpecificationPage({ id, tab }: { id: string; tab?: string }): ReactNode {
  const query = useTool<Specification>("get", { type: "specification", id });
  const View = TABS.find(({ name }) => name === tab)?.View;
  if (!View) return <NotFound what="page" />;
  const tabs = TABS.map(({ name, title }) => ({ title, href: specificationPath(id, name), current: name === tab }));
  return (
    <Loaded query={query} missing={<NotFound what="specification" />}>
      {(specification) => (
        <Page
          title={specification.title}
          badge={<SpecificationBadge status={specification.status} />}
          actions={<AddTicketButton specification={specification} />}
        >
          <div className="toolbar">
            <Tabs label="Specification" tabs={tabs} />
            <div className="actions wide-only">
              <Completion of={specification} />
            </div>
          </div>
          <Suspense fallback={<Loading />}>
            <View specification={specification} />
          </Suspense>
        </Page>
      )}
    </Loaded>
  );
}
