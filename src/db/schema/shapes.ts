// What the JSON columns hold. These shapes are stored data: a change needs a migration.
import type { ClaimOrder, CONTRACT_ROLES, PLANNED_ACTIONS, RECORDED_ACTIONS } from "../../base/vocabulary.js";

export interface Settings {
  planningGate: boolean;
  completionGate: boolean;
  contractGate: boolean;
  reviewGate: boolean;
  mergeGate: boolean;
  reviewApprover: "admin" | "write";
  leaseSeconds: number;
  maxAttempts: number;
  claimOrder: ClaimOrder;
  /** As an admin wrote it. The diff engine checks and reads it. */
  policy?: Record<string, unknown> | null;
}

export interface Criterion {
  id: string;
  description: string;
  validated: boolean;
  evidence?: string;
  waivedBecause?: string;
}

export interface PlannedFile {
  path: string;
  action: (typeof PLANNED_ACTIONS)[number];
}

export interface Step {
  title: string;
  action?: string;
  detail?: string;
  files: PlannedFile[];
  completed: boolean;
}

export interface Contract {
  path: string;
  role: (typeof CONTRACT_ROLES)[number];
  operations?: string[];
}

export interface PullRequest {
  id: string;
  url: string;
  provider: string;
  repository?: string;
  number?: number;
  title?: string;
}

export interface RecordedFile {
  path: string;
  action: (typeof RECORDED_ACTIONS)[number];
}

export interface TestRun {
  command: string;
  passed: boolean;
  output?: string;
}

/** A result that a pipeline or the runner saw for itself. */
export interface Check {
  name: string;
  commit: string;
  passed: boolean;
  output?: string;
  url?: string;
  by: string;
  at: string;
}

export interface Discovery {
  summary: string;
  files: string[];
  /** The ticket whose work led to it. A direct upload has none. */
  ticketId?: string;
  followUpId?: string;
  operations?: string[];
}

/** Where an imported ticket came from. */
export interface Source {
  /** Such as "beads". */
  format: string;
  /** Which file, folder or repository of that format. */
  name: string;
  /** What it was called there. */
  id: string;
  url?: string;
  /** Of its title there, by which it is known again when its id has changed. */
  fingerprint?: string;
}
