// The closed sets of words that the database, the tools and the board share. Where order means rank, it says so.

/** Least power first. */
export const ROLES = ["read", "write", "ci", "admin"] as const;
export const MEMBER_ROLES = ["read", "write", "admin"] as const;
/** Of a client that is connected by OAuth, whose scopes they also are. */
export const CLIENT_ROLES = ["read", "write"] as const;
/** Smallest first. */
export const COMPLEXITIES = ["small", "medium", "large", "xlarge"] as const;
/** Most urgent first. */
export const PRIORITIES = ["critical", "high", "medium", "low"] as const;
export const TICKET_STATUSES = ["pending", "ready", "active", "merging", "done", "cancelled"] as const;
/** The stored part of a ticket's status. An open ticket is pending, ready or active, which also depends on the clock. */
export const STAGES = ["open", "merging", "done", "cancelled"] as const;
/** Nothing waits for a closed ticket. */
export const CLOSED = ["done", "cancelled"] as const;
export const CLAIM_ORDERS = ["complexity", "priority", "critical_path"] as const;
export const EPIC_STATUSES = ["todo", "in_progress", "completed"] as const;
export const SESSION_STATUSES = ["active", "completed", "released", "blocked", "failed", "expired"] as const;
export const SPECIFICATION_STATUSES = [
  "draft",
  "planning",
  "ready",
  "in_progress",
  "ready_for_review",
  "in_review",
  "reviewed",
  "completed",
  "archived",
] as const;
export const SPECIFICATION_KINDS = ["feature", "inbox"] as const;
export const ENTRY_KINDS = ["comment", "question", "answer", "notice"] as const;
export const DROPPED_KINDS = ["criterion", "test", "contract", "deleted", "cancelled", "moved"] as const;
export const ATTENTION_KINDS = [
  "question",
  "approval",
  "review",
  "failing",
  "abandoned",
  "contract_broken",
  "merge",
] as const;
export const PLANNED_ACTIONS = ["create", "modify", "delete", "reference"] as const;
export const RECORDED_ACTIONS = ["created", "modified", "deleted"] as const;
export const CONTRACT_ROLES = ["changes", "uses"] as const;
export const WEBHOOK_FORMATS = ["json", "slack"] as const;
export const FEEDBACK_CATEGORIES = ["bug", "feature", "improvement", "question"] as const;
export const FEEDBACK_STATUSES = ["open", "resolved"] as const;

export type Role = (typeof ROLES)[number];
export type MemberRole = (typeof MEMBER_ROLES)[number];
export type ClientRole = (typeof CLIENT_ROLES)[number];
export type Complexity = (typeof COMPLEXITIES)[number];
export type Priority = (typeof PRIORITIES)[number];
export type TicketStatus = (typeof TICKET_STATUSES)[number];
export type Stage = (typeof STAGES)[number];
export type ClaimOrder = (typeof CLAIM_ORDERS)[number];
export type EntryKind = (typeof ENTRY_KINDS)[number];
export type AttentionKind = (typeof ATTENTION_KINDS)[number];
export type WebhookFormat = (typeof WEBHOOK_FORMATS)[number];
export type EpicStatus = (typeof EPIC_STATUSES)[number];
export type SessionStatus = (typeof SESSION_STATUSES)[number];
export type SpecificationStatus = (typeof SPECIFICATION_STATUSES)[number];

export function roleAllows(held: Role, needed: Role): boolean {
  return ROLES.indexOf(held) >= ROLES.indexOf(needed);
}

export function lesserRole(one: Role, other: Role): Role {
  return roleAllows(one, other) ? other : one;
}

export function isClosed({ status }: { status: TicketStatus }): boolean {
  return CLOSED.some((closed) => closed === status);
}

export const FORGE_PROVIDERS = ["github", "gitlab", "gitea"] as const;
export type ForgeProvider = (typeof FORGE_PROVIDERS)[number];

/** Starts the name of each check by which a runner notes its own progress. Those are not test results. */
export const RUNNER_CHECK = "specyard run";
