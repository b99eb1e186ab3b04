// Editors show these as slash commands.

type Arguments = Record<string, string | undefined>;

interface Prompt {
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

1. Read the code that it touches, and check with search that it is not planned already.
2. Call create_specification with a description, goals and guardrails, then start_planning_session.
3. If it changes or uses an OpenAPI or JSON Schema document, store today's version with workspace (put), and name it in those tickets' contracts.
4. Send the plan with action_planning_session (import_plan). Make each ticket one agent's run, understandable without this conversation: a description, acceptance criteria that can be checked, steps with their files, and test commands. Use dependsOn only where the order matters.
5. Call complete_planning_session, and mend its errors until it passes.
6. Show me the tickets and the critical path. Do not start the work.`,
};

const work: Prompt = {
  name: "work",
  description: "Claim and finish tickets until none is left",
  arguments: [{ name: "specificationId", description: "Work only on this specification", required: false }],
  text: ({ specificationId }) => `Work through Specyard's backlog, one ticket at a time.

1. Call start_work_session with your name as agent${specificationId ? ` and specificationId ${JSON.stringify(specificationId)}` : ""}. If ticket is null, do as its reason says: wait and try again, or stop and tell me what was done.
2. Read the whole answer, above all the guardrails, reviewNotes, previousAttempts and relatedDiscoveries.
3. Do the steps. Report with action_work_session as you go, always with your sessionId. Record what others should know as discoveries, and work outside the ticket as a followUp.
4. If howToPropose has entries, upload each changed document that way, and mend what its report calls breaking.
5. Run the ticket's test commands and check each criterion. Call complete_work_session with what you really saw. If you cannot finish, send blockReason.
6. Go to 1.`,
};

export const PROMPTS: readonly Prompt[] = [plan, work];
