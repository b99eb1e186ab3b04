import type { Toolset } from "./registry.js";

const BACKLOG = `Specyard is this team's shared backlog. Other agents use it at the same time.

To plan a feature:
1. create_specification (title, description), then start_planning_session. If it touches an API, first store today's document with workspace (put), and name it in the tickets' contracts.
2. action_planning_session with operation {type: "import_plan", epics: [{title, description, tickets: [{key, title, description, acceptanceCriteria, steps: [{title, files: [{path, action}]}], testCommands, dependsOn: [keys]}]}]}.
3. complete_planning_session. If passed is false, mend the errors and call it again.

To work:
1. start_work_session without ticketId claims the next ready ticket for you alone. Keep its sessionId. Read reviewNotes, previousAttempts and relatedDiscoveries. If ticket is null, reason says whether to wait or stop.
2. Do the work. action_work_session records progress and renews your lease. If you cannot go on, send blockReason or release.
3. If the ticket changes a contract, upload the new document as howToPropose shows. A breaking change is refused until you fix it or an admin approves.
4. complete_work_session with a summary, each acceptance criterion validated, and each test command's result. Then go to 1.

When all tickets are done, review_specification. To change a running plan, reopen_specification. Look around with list, get, search and get_report; "#42" works as a ticket id.`;

const DIFF = `To check an API change, specdiff_compare compares two OpenAPI or JSON Schema documents, inline or stored with workspace. The server cannot read your files.`;

const GENERAL = `An error changes nothing and says what to call next. To retry a write safely, give it an idempotencyKey (16+ characters). A cut result has nextOffset, or truncated with a readOn to pass back.`;

/** Claude Code shows a model only this and the tools' names at first, and cuts it at 2,048 characters. */
export function instructionsFor(toolset?: Toolset): string {
  return [toolset !== "diff" && BACKLOG, toolset !== "backlog" && DIFF, GENERAL].filter(Boolean).join("\n\n");
}
