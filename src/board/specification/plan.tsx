import "./plan.css";
import { Circle, CircleCheck, CircleDot } from "lucide-react";
import type { ReactNode } from "react";
import type { PlanningStatus, Specification } from "../api/types.js";
import { useTool } from "../api/use-tool.js";
import { keyed } from "../ui/keyed.js";
import { Empty, Loaded } from "../ui/loaded.js";
import { Section } from "../ui/page.js";
import { Prose } from "../ui/prose.js";
import { Ago } from "../ui/time.js";
import { Findings } from "./findings.js";

const PHASES: Record<string, string> = {
  planning_spec: "Describe the feature",
  epic_decomposition: "Divide it into epics",
  epic_expansion: "Describe the epics",
  ticket_decomposition: "Divide them into tickets",
  ticket_expansion: "Fill in the tickets",
  cross_validation: "Pass the gate",
  planned: "Planned",
};

const PHASE_ICONS = {
  completed: <CircleCheck className="success" role="img" aria-label="Done" />,
  current: <CircleDot className="accent" />,
  upcoming: <Circle />,
};

function Phases({ phases }: Pick<PlanningStatus, "phases">): ReactNode {
  return (
    <ol className="box phases">
      {phases.map(({ name, status }) => (
        <li key={name} className="row" aria-current={status === "current" ? "step" : undefined}>
          {PHASE_ICONS[status]} {PHASES[name] ?? name}
        </li>
      ))}
    </ol>
  );
}

function Points({ title, points }: { title: string; points: string[] }): ReactNode {
  if (points.length === 0) return null;
  return (
    <Section title={title}>
      <ul className="points">
        {keyed(points).map(([key, point]) => (
          <li key={key}>
            <Prose text={point} />
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function Plan({ specification }: { specification: Specification }): ReactNode {
  const { id, description, goals, requirements, guardrails, planningSession } = specification;
  const status = useTool<PlanningStatus>("action_planning_session", {
    specificationId: id,
    operation: { type: "get_planning_status" },
  });
  return (
    <div className="content with-aside">
      <div className="sections">
        <Section title="Description">{description ? <Prose text={description} /> : <Empty>None yet.</Empty>}</Section>
        <Points title="Goals" points={goals} />
        <Points title="Requirements" points={requirements} />
        <Points title="Guardrails" points={guardrails} />
        {status.data && <Findings status={status.data} />}
      </div>
      <Section title="Planning phase">
        <div className="stack">
          <Loaded query={status}>{({ phases }) => <Phases phases={phases} />}</Loaded>
          {planningSession && (
            <small>
              Opened by {planningSession.startedBy}, <Ago at={planningSession.startedAt} />
            </small>
          )}
        </div>
      </Section>
    </div>
  );
}
