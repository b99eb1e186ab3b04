import "./overview.css";
import type { ReactNode } from "react";
import { Link, Redirect } from "wouter";
import { EventItem } from "../activity/event-item.js";
import { useSpecifications } from "../api/queries.js";
import type { Event, Page as Paged } from "../api/types.js";
import { useTool } from "../api/use-tool.js";
import { Empty, Loaded } from "../ui/loaded.js";
import { Page, Section } from "../ui/page.js";
import { Agents } from "./agents.js";
import { NeedsYou } from "./needs-you.js";
import { SpecificationList } from "./specification-list.js";

function RecentActivity(): ReactNode {
  const events = useTool<Paged<Event>>("get_report", { type: "activity", limit: 14 });
  const all = (
    <Link className="button quiet" href="/activity">
      See all
    </Link>
  );
  return (
    <Section title="Recent activity" action={all}>
      <Loaded query={events}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty>Nothing has happened yet.</Empty>
          ) : (
            <ul className="events">
              {items.map((event) => (
                <EventItem key={event.id} event={event} isBrief />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Section>
  );
}

/** A team may use the workspace or feedback alone, so a project is empty only without those too. */
function ConnectIfUnused(): ReactNode {
  const files = useTool<Paged<unknown>>("workspace", { operation: "list", limit: 1 });
  const feedback = useTool<Paged<unknown>>("feedback", { operation: "list", limit: 1 });
  const isUnused = [files, feedback].every(({ data, isStale }) => data?.items.length === 0 && !isStale);
  return isUnused && <Redirect to="/connect" replace />;
}

export function OverviewPage(): ReactNode {
  const specifications = useSpecifications();
  return (
    <Page title="Overview">
      {specifications.data?.length === 0 && !specifications.isStale && <ConnectIfUnused />}
      <div className="content with-aside">
        <div className="sections">
          <NeedsYou />
          <Agents />
          <SpecificationList />
        </div>
        <RecentActivity />
      </div>
    </Page>
  );
}
