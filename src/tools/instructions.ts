import type { Toolset } from "./registry.js";

const INTRODUCTION = "Specyard is this team's shared backlog. Other agents use it at the same time.";

const ONE_TASK = `One task: ticket {operation: "create", title, claim: true}, do it, complete_work_session.`;

const WORK = `To work:
1. start_work_session {agent: <your name>, resume: true, orderBy: "priority", waitSeconds: 25} gives the ticket that you hold, or claims the next for you alone. Keep its sessionId. Read thread and previousAttempts. If ticket is null, next says wait or stop.
2. Do it. action_work_session saves progress, renews your lease and brings newComments. Need a decision? Send blockReason, and take another ticket. Tried and failed? Send failure.
3. If it changes a contract, upload the document as howToPropose shows.
4. complete_work_session with a summary, each criterion validated and each test's result. Go to 1.

When the plan is wrong, one call of ticket mends it: create, edit, split, cancel, reopen, comment or answer. The review shows whatever you remove.`;

const PLAN = `To plan a feature: create_specification, start_planning_session, action_planning_session {operation: {type: "import_plan", epics: [{title, description, tickets: [{key, title, description, acceptanceCriteria, steps, testCommands, dependsOn}]}]}}, then complete_planning_session until it passes. When its tickets are done, review_specification.

get_report {type: "attention"} says what needs a person. Look around with list, get and search.`;

const DIFF = `specdiff_compare finds breaking changes between API documents, inline or stored with workspace. The server cannot read your files.`;

const GENERAL = `"#42" works as a ticket id. An error changes nothing and says what to call next. To retry a write safely, give it an idempotencyKey (16+ characters).`;

const PARTS: Record<Toolset | "all", string[]> = {
  all: [INTRODUCTION, ONE_TASK, WORK, PLAN, DIFF, GENERAL],
  backlog: [INTRODUCTION, ONE_TASK, WORK, PLAN, GENERAL],
  work: [INTRODUCTION, ONE_TASK, WORK, GENERAL],
  diff: [DIFF, GENERAL],
};

/** Claude Code shows a model only this and the tools' names at first, and cuts it at 2,048 characters. */
export function instructionsFor(toolset?: Toolset): string {
  return PARTS[toolset ?? "all"].join("\n\n");
}
