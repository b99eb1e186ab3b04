import { Refusal } from "../base/errors.js";
import { unique } from "../base/lists.js";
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
import { ticket, ticketForWorkers } from "./ticket/ticket.js";
import { actionWorkSession } from "./work/action-work-session.js";
import { completeWorkSession } from "./work/complete-work-session.js";
import { linkPullRequest } from "./work/link-pull-request.js";
import { startWorkSession } from "./work/start-work-session.js";
import { workspace, workspaceForWorkers } from "./workspace/workspace.js";

const HALVES = {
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
    ticket,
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

/** What a worker needs, with only the operations and fields that it needs. */
const WORK: Tool<Call>[] = [
  startWorkSession,
  actionWorkSession,
  completeWorkSession,
  ticketForWorkers,
  workspaceForWorkers,
  linkPullRequest,
  { ...get, shortened: { specificationId: false } },
  { ...list, shortened: { projectId: false } },
];

export const TOOLSETS = { ...HALVES, work: WORK };

export type Toolset = keyof typeof TOOLSETS;

/** The toolset in a URL's `toolsets`. Unset means every tool, and so does a list that no one toolset covers. */
export function toolsetFrom(list: string): Toolset | undefined {
  const names = unique(list.split(",")).filter(Boolean);
  const known = names.filter((name): name is Toolset => Object.hasOwn(TOOLSETS, name));
  if (known.length === names.length) return known.length === 1 ? known[0] : undefined;
  throw new Refusal("invalid_arguments", "In the URL, toolsets is backlog, diff or work. Leave it out for every tool.");
}

export const TOOLS: readonly Tool<Call>[] = Object.values(HALVES).flat();
export const TOOLS_BY_NAME: ReadonlyMap<string, Tool<Call>> = new Map(TOOLS.map((tool) => [tool.name, tool]));

const lists = new Map<string, Advertised[]>();

/** What `tools/list` answers, built once for each role and toolset. */
export function toolList(role: Role, toolset?: Toolset): Advertised[] {
  const key = `${role} ${toolset}`;
  const tools = lists.get(key) ?? (toolset ? TOOLSETS[toolset] : TOOLS).flatMap((tool) => advertise(tool, role) ?? []);
  lists.set(key, tools);
  return tools;
}
