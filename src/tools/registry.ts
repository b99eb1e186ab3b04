import type { Role } from "../base/vocabulary.js";
import type { Call } from "./call.js";
import { type Advertised, advertise } from "./core/advertise.js";
import type { Tool } from "./core/define-tool.js";
import { DIFF_TOOLS } from "./diff/index.js";
import { feedback } from "./feedback/feedback.js";
import { getCriticalPath } from "./graph/get-critical-path.js";
import { getDependencyTree } from "./graph/get-dependency-tree.js";
import { actionPlanningSession } from "./planning/action-planning-session.js";
import { completePlanningSession } from "./planning/complete-planning-session.js";
import { createSpecification } from "./planning/create-specification.js";
import { reopenSpecification } from "./planning/reopen-specification.js";
import { startPlanningSession } from "./planning/start-planning-session.js";
import { get } from "./queries/get.js";
import { getBlockedTickets } from "./queries/get-blocked-tickets.js";
import { getNextActionableTickets } from "./queries/get-next-actionable-tickets.js";
import { getReport } from "./queries/get-report.js";
import { list } from "./queries/list.js";
import { search } from "./queries/search.js";
import { reviewSpecification } from "./review/review-specification.js";
import { actionWorkSession } from "./work/action-work-session.js";
import { completeWorkSession } from "./work/complete-work-session.js";
import { linkPullRequest } from "./work/link-pull-request.js";
import { startWorkSession } from "./work/start-work-session.js";
import { workspace } from "./workspace/workspace.js";

export const TOOLSETS = {
  backlog: [
    get,
    list,
    search,
    getNextActionableTickets,
    getBlockedTickets,
    getReport,
    getCriticalPath,
    getDependencyTree,
    createSpecification,
    startPlanningSession,
    actionPlanningSession,
    completePlanningSession,
    startWorkSession,
    actionWorkSession,
    completeWorkSession,
    linkPullRequest,
    reviewSpecification,
    reopenSpecification,
    feedback,
  ],
  diff: [workspace, ...DIFF_TOOLS],
} satisfies Record<string, Tool<Call>[]>;

export type Toolset = keyof typeof TOOLSETS;

export const TOOLS: readonly Tool<Call>[] = Object.values(TOOLSETS).flat();
export const TOOLS_BY_NAME: ReadonlyMap<string, Tool<Call>> = new Map(TOOLS.map((tool) => [tool.name, tool]));

const lists = new Map<string, Advertised[]>();

/** What `tools/list` answers, built once for each role and toolset. */
export function toolList(role: Role, toolset?: Toolset): Advertised[] {
  const key = `${role} ${toolset}`;
  const tools = lists.get(key) ?? (toolset ? TOOLSETS[toolset] : TOOLS).flatMap((tool) => advertise(tool, role) ?? []);
  lists.set(key, tools);
  return tools;
}
