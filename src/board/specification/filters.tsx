import type { ReactNode } from "react";
import { useEpics } from "../api/queries.js";
import type { Specification } from "../api/types.js";
import { RepositoryFilter } from "../search/repository-filter.js";
import { titlesById } from "../ui/fields.js";
import { FilterInput, FilterSelect, useQueryString } from "../ui/query-string.js";
import { COMPLEXITIES, figure, PRIORITIES } from "../words.js";

const FILTERS = ["q", "epic", "priority", "size", "repository", "tag", "assignee"];

/** The address's filters, as `search` takes them. */
export function useFilter(specificationId: string): object {
  const [get] = useQueryString();
  const only = (name: string): string[] | undefined => {
    const value = get(name);
    return value === undefined ? undefined : [value];
  };
  return {
    specificationId,
    query: get("q"),
    epicId: get("epic"),
    priority: only("priority"),
    complexity: only("size"),
    tags: only("tag"),
    repository: get("repository"),
    assignee: get("assignee"),
  };
}

function EpicFilter({ specificationId }: { specificationId: string }): ReactNode {
  return <FilterSelect name="epic" label="Epic" any="Any epic" of={titlesById(useEpics(specificationId).data)} />;
}

export function Filters({
  specification: { id, kind, cancelledTicketCount },
}: {
  specification: Specification;
}): ReactNode {
  const [get, change] = useQueryString();
  return (
    <search className="toolbar filters">
      <FilterInput name="q" label="Search tickets" />
      {kind === "feature" && <EpicFilter specificationId={id} />}
      <FilterSelect name="priority" label="Priority" any="Any priority" of={PRIORITIES} />
      <FilterSelect name="size" label="Size" any="Any size" of={COMPLEXITIES} />
      <RepositoryFilter />
      <FilterInput name="tag" label="Tag" />
      <FilterInput name="assignee" label="Assignee" />
      {cancelledTicketCount > 0 && (
        <label className="row muted nowrap">
          <input
            type="checkbox"
            checked={get("cancelled") !== undefined}
            onChange={(event) => change({ cancelled: event.target.checked ? "shown" : undefined })}
          />
          {figure(cancelledTicketCount)} cancelled
        </label>
      )}
      {FILTERS.some(get) && (
        <button
          type="button"
          className="button quiet"
          onClick={() => change(Object.fromEntries(FILTERS.map((name) => [name, undefined])))}
        >
          Clear filters
        </button>
      )}
    </search>
  );
}
