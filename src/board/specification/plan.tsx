import "./plan.css";
import { Circle, CircleCheck, CircleDot } from "lucide-react";
import type { ReactNode } from "react";
import { useMay } from "../api/session.js";
import type { PlanningStatus, Specification } from "../api/types.js";
import { useTool } from "../api/use-tool.js";
import { Loaded } from "../ui/loaded.js";
import { Section } from "../ui/page.js";
import { Ago } from "../ui/time.js";
import { Brief } from "./brief.js";
import { Epics } from "./epics.js";
import { Findings } from "./findings.js";
import { isEditable } from "./plan-state.js";
import { PlanningActions } from "./planning-actions.js";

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

export function Plan({ specification }: { specification: Specification }): ReactNode {
  const { id, planningSession } = specification;
  const editable = useMay("write") && isEditable(specification);
  const status = useTool<PlanningStatus>("action_planning_session", {
    specificationId: id,
    operation: { type: "get_planning_status" },
  });
  return (
    <div className="content with-aside plan">
      <div className="sections">
        <Brief specification={specification} editable={editable} />
        <Epics specificationId={id} editable={editable} />
        {status.data && <Findings status={status.data} editable={editable} />}
      </div>
      <Section title="Planning phase">
        <div className="stack">
          <Loaded query={status}>{({ phases }) => <Phases phases={phases} />}</Loaded>
          {planningSession && (
            <small>
              Opened by {planningSession.startedBy}, <Ago at={planningSession.startedAt} />
            </small>
          )}
          <PlanningActions specification={specification} />
        </div>
      </Section>
    </div>
  );
}
