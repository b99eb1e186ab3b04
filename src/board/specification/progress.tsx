import "./progress.css";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useEpics } from "../api/queries.js";
import type { CriticalPath, ImplementationReport, Specification } from "../api/types.js";
import { useTool } from "../api/use-tool.js";
import { specificationPath, withQuery } from "../paths.js";
import { Empty, Loaded } from "../ui/loaded.js";
import { Completion } from "../ui/marks.js";
import { Section } from "../ui/page.js";
import { ShortList } from "../ui/short-list.js";
import { effort, figure } from "../words.js";
import { BurnUp } from "./burn-up.js";

function Figures({ id, report }: { id: string; report: ImplementationReport }): ReactNode {
  const path = useTool<CriticalPath>("get_critical_path", { specificationId: id, limit: 1 }).data;
  const figures = {
    Done: `${report.progress}%`,
    "Tickets left": figure(report.ticketCount - report.counts.done),
    "Tickets a day": figure(report.ticketsPerDay),
    "Critical path": path ? effort(path.totalMinutes) : "…",
  };
  return (
    <dl className="box figures">
      {Object.entries(figures).map(([name, value]) => (
        <div key={name}>
          <dt className="muted">{name}</dt>
          <dd className="headline">{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Progress({ specification: { id, ticketCount } }: { specification: Specification }): ReactNode {
  const report = useTool<ImplementationReport>("get_report", { type: "implementation", scopeId: id, limit: 1 });
  const epics = useEpics(id);
  if (ticketCount === 0) return <Empty>There is nothing to measure until the plan has tickets.</Empty>;
  return (
    <div className="content">
      <Loaded query={report}>
        {(data) => (
          <>
            <Figures id={id} report={data} />
            <BurnUp days={data.days} />
          </>
        )}
      </Loaded>
      <Section title="Epics" count={epics.data?.length}>
        <Loaded query={epics}>
          {(all) => (
            <ShortList first={25}>
              {all.map((epic) => (
                <li key={epic.id} className="row">
                  <Link className="plain grow truncate" href={withQuery(specificationPath(id), { epic: epic.id })}>
                    {epic.title}
                  </Link>
                  <Completion of={epic} />
                </li>
              ))}
            </ShortList>
          )}
        </Loaded>
      </Section>
    </div>
  );
}
