// Editors show these as slash commands.
import type { Toolset } from "./registry.js";

type Arguments = Record<string, string | undefined>;

export interface Prompt {
  name: string;
  description: string;
  arguments: { name: string; description: string; required: boolean }[];
  text(args: Arguments): string;
}

const plan: Prompt = {
  name: "plan",
  description: "Plan a feature into tickets that agents can work on side by side",
  arguments: [{ name: "feature", description: "What to build", required: false }],
  text: ({
    feature,
  }) => `Plan this feature in Specyard: ${feature || "the one that we are discussing (ask me if that is unclear)"}

1. Read the code that it touches, and check with search that it is not planned already. If it is one small task, just file it with ticket (create), and stop.
2. Call create_specification with a description, goals and guardrails, then start_planning_session.
3. If it changes or uses an OpenAPI or JSON Schema document, store today's version with workspace (put), and name it in those tickets' contracts.
4. Send the plan with action_planning_session (import_plan). Make each ticket one agent's run, understandable without this conversation: a description, acceptance criteria that can be checked, steps with their files, and test commands. Use dependsOn only where the order matters; it may name tickets of other specifications, as "#42".
5. Call complete_planning_session, and mend its errors until it passes.
6. Show me the tickets and the critical path. Do not start the work.`,
};

const work: Prompt = {
  name: "work",
  description: "Claim and finish tickets until none is left",
  arguments: [{ name: "specificationId", description: "Work only on this specification", required: false }],
  text: ({ specificationId }) => `Work through Specyard's backlog, one ticket at a time.

1. Call start_work_session with a name of your own as agent, resume: true, orderBy: "priority" and waitSeconds: 25${specificationId ? `, and specificationId ${JSON.stringify(specificationId)}` : ""}. If ticket is null, call again while next is "wait". When it is "stop", tell me what was done and what waits for me.
2. Read the whole answer, above all the guardrails, thread, previousAttempts and relatedDiscoveries.
3. Do the steps. Report with action_work_session as you go, always with your sessionId, and follow its newComments. Record what others should know as discoveries.
4. If the ticket is too large, split it; if it is not needed, cancel it; file other work that you find as a new ticket. Each is one call of the ticket tool.
5. If howToPropose has entries, upload each changed document that way, and mend what its report calls breaking.
6. Run the ticket's test commands and check each criterion. Call complete_work_session with what you really saw. If you need a person's decision, send action_work_session a blockReason. If you cannot make it work, send a failure; never remove a test or a criterion to get through.
7. Go to 1.`,
};

const PROMPTS: Record<Toolset, Prompt[]> = { backlog: [plan, work], work: [work], diff: [] };

export function promptsFor(toolset: Toolset = "backlog"): Prompt[] {
  return PROMPTS[toolset];
}
