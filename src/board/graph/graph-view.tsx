import "./graph.css";
import type { ReactNode } from "react";
import { useEpics } from "../api/queries.js";
import type { CriticalPath, Specification } from "../api/types.js";
import { LARGEST_PAGE, usePages } from "../api/use-tool.js";
import { Options, titlesById } from "../ui/fields.js";
import { Empty, Loaded } from "../ui/loaded.js";
import { useQueryString } from "../ui/query-string.js";
import { figure } from "../words.js";
import { CriticalPathList } from "./critical-path-list.js";
import { Drawing } from "./drawing.js";
import { MOST_NODES, type Scope, useScope } from "./scope.js";

const WHOLE = "all";

function ScopedGraph({ scope, critical }: { scope: Scope; critical: string[] }): ReactNode {
  return (
    <Loaded query={useScope(scope)}>
      {({ tickets, isCut }) =>
        tickets.length === 0 ? (
          <Empty>No tickets to draw.</Empty>
        ) : (
          <>
            <Drawing tickets={tickets} critical={critical} centre={Number(scope.around)} />
            {isCut && <small className="cut">Only the first {figure(tickets.length)} tickets are drawn.</small>}
          </>
        )
      }
    </Loaded>
  );
}

export default function GraphView({ specification: { id, ticketCount } }: { specification: Specification }): ReactNode {
  const [get, change] = useQueryString();
  const epics = useEpics(id);
  const path = usePages<CriticalPath>("get_critical_path", { specificationId: id }, { limit: LARGEST_PAGE });
  const critical = path.data?.pages.flatMap((page) => page.path.map((ticket) => ticket.id)) ?? [];
  const around = get("around");
  if (ticketCount === 0) return <Empty>There is no graph until the plan has tickets.</Empty>;

  return (
    <Loaded query={epics}>
      {(all) => {
        const underWay = all.find(({ status }) => status === "in_progress") ?? all[0];
        const chosen = get("epic") ?? (ticketCount > MOST_NODES ? underWay?.id : WHOLE);
        const scope = { specificationId: id, epicId: chosen === WHOLE ? undefined : chosen, around };
        return (
          <div className="graph">
            <div className="canvas">
              <select
                aria-label="Tickets to draw"
                value={around ? "" : chosen}
                onChange={({ target }) => change({ epic: target.value, around: undefined })}
              >
                {around && <option value="">Around #{around}</option>}
                <Options of={{ [WHOLE]: "The whole specification", ...titlesById(all) }} />
              </select>
              <ScopedGraph key={around ?? chosen} scope={scope} critical={critical} />
            </div>
            <CriticalPathList path={path} around={around} onChoose={(number) => change({ around: number })} />
          </div>
        );
      }}
    </Loaded>
  );
}
