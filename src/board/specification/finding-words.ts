// The gate tells an agent which operation mends a finding. These say what a person can do on the board.

const ADVICE: Record<string, string> = {
  "empty-specification": "Add an epic, or let an agent plan it.",
  "empty-epic": "Add a ticket to it, or delete it.",
  "missing-description": "Say what to build, and why.",
  "missing-acceptance-criteria": "Say what must be true when it is done.",
  "missing-steps": "Say how to go about it.",
  "file-created-twice":
    "Only one ticket can create a file. Remove that step from the other, or ask an agent to mend it.",
  "file-used-before-created": "Make it depend on the ticket that creates the file.",
  "unordered-file-overlap": "If their order matters, make one depend on the other. They are never handed out together.",
  "missing-tests": "Add a command that must pass before it is done.",
  "oversized-ticket": "Split it into tickets that an agent can finish in one run.",
  "duplicate-title": "Say in its title how it differs, or cancel it.",
  "unlinked-blueprint": "Ask an agent to link it to its tickets, or to delete it.",
  "unknown-contract": "Upload the document to the workspace, or waive this if it is new.",
};

export function inPlainWords({ check, message }: { check: string; message: string }): {
  problem: string;
  advice?: string;
} {
  return { problem: message.replace(" is xlarge, ", " is extra large, "), advice: ADVICE[check] };
}
