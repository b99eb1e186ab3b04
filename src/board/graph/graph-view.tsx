import "./graph.css";
import type { ReactNode } from "react";
import { useEpics, useSpecifications } from "../api/queries.js";
import type { CriticalPath, Epic, Specification, TreeTicket } from "../api/types.js";
import { LARGEST_PAGE, usePages } from "../api/use-tool.js";
import { Options, titlesById } from "../ui/fields.js";
import { Empty, Loaded } from "../ui/loaded.js";
import { TicketLink } from "../ui/marks.js";
import { Section } from "../ui/page.js";
import { useQueryString } from "../ui/query-string.js";
import { ShortList } from "../ui/short-list.js";
import { figure } from "../words.js";
import { CriticalPathList } from "./critical-path-list.js";
import { Drawing } from "./drawing.js";
import { Legend } from "./legend.js";
import { isOutside, MOST_NODES, useScope } from "./scope.js";

const WHOLE = "all";

/** A large drawing cannot show them all at once. */
function Ready({ among = [] }: { among?: TreeTicket[] }): ReactNode {
  const ready = among.filter((ticket) => ticket.status === "ready" && !isOutside(ticket));
  if (ready.length === 0) return null;
  return (
    <Section title="Ready to start" count={ready.length}>
      <ShortList first={5}>
        {ready.map((ticket) => (
          <li key={ticket.id} className="row">
            <TicketLink ticket={ticket} />
          </li>
        ))}
      </ShortList>
    </Section>
  );
}

function Graph({
  specification: { id, ticketCount },
  epics,
}: {
  specification: Specification;
  epics: Epic[];
}): ReactNode {
  const [get, change] = useQueryString();
  const underWay = epics.find(({ status }) => status === "in_progress") ?? epics[0];
  const around = get("around");
  // The other tabs take `epic` for an id, so the whole is asked for by another name.
  const isWhole = ticketCount <= MOST_NODES || get("draw") === WHOLE;
  const chosen = get("epic") ?? (isWhole ? WHOLE : underWay?.id);
  const scope = useScope({ specificationId: id, epicId: chosen === WHOLE ? undefined : chosen, around });
  const path = usePages<CriticalPath>("get_critical_path", { specificationId: id }, { limit: LARGEST_PAGE });
  const critical = path.data?.pages.flatMap((page) => page.path.map((ticket) => ticket.id)) ?? [];
  const titles = { ...titlesById(epics), ...titlesById(useSpecifications().data) };
  const name = `${id} ${around ?? chosen}`;

  function choose(value: string): void {
    if (value === WHOLE) change({ draw: WHOLE, epic: undefined, around: undefined });
    else change({ draw: undefined, epic: value, around: undefined });
  }

  return (
    <div className="graph">
      <div className="canvas">
        <select
          aria-label="Tickets to draw"
          value={around ? "" : chosen}
          onChange={({ target }) => choose(target.value)}
        >
          {around && <option value="">Around #{around}</option>}
          <Options of={{ [WHOLE]: "The whole specification", ...titlesById(epics) }} />
        </select>
        <Loaded key={name} query={scope}>
          {({ tickets, isCut }) =>
            tickets.length === 0 ? (
              <Empty>No tickets to draw.</Empty>
            ) : (
              <>
                <Drawing name={name} tickets={tickets} critical={critical} titles={titles} centre={Number(around)} />
                {isCut && <small className="cut">Only the first {figure(tickets.length)} tickets are drawn.</small>}
              </>
            )
          }
        </Loaded>
      </div>
      <div className="beside">
        <Legend />
        <Ready among={scope.data?.tickets} />
        <CriticalPathList path={path} around={around} onChoose={(number) => change({ around: number })} />
      </div>
    </div>
  );
}

export default function GraphView({ specification }: { specification: Specification }): ReactNode {
  const epics = useEpics(specification.id);
  if (specification.ticketCount === 0) return <Empty>There is no graph until the plan has tickets.</Empty>;
  return <Loaded query={epics}>{(all) => <Graph specification={specification} epics={all} />}</Loaded>;
}
