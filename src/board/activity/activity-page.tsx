import type { ReactNode } from "react";
import { useSpecifications } from "../api/queries.js";
import type { Event, Page as Paged } from "../api/types.js";
import { usePages } from "../api/use-tool.js";
import { titlesById } from "../ui/fields.js";
import { PagedList } from "../ui/loaded.js";
import { Page } from "../ui/page.js";
import { FilterSelect, useQueryString } from "../ui/query-string.js";
import { EventItem } from "./event-item.js";

export function ActivityPage(): ReactNode {
  const [get] = useQueryString();
  const events = usePages<Paged<Event>>("get_report", { type: "activity", scopeId: get("specification") });
  const specifications = titlesById(useSpecifications().data);
  return (
    <Page title="Activity">
      <div className="toolbar">
        <FilterSelect name="specification" label="Specification" any="The whole project" of={specifications} />
      </div>
      <div className="content">
        <PagedList query={events} className="events" empty="Nothing has happened yet.">
          {(event) => <EventItem key={event.id} event={event} />}
        </PagedList>
      </div>
    </Page>
  );
}
