import type { Complexity, Priority, Role, SpecificationStatus, TicketStatus } from "./api/types.js";

export const TICKET_STATUSES: Record<TicketStatus, string> = {
  pending: "Pending",
  ready: "Ready",
  active: "Active",
  merging: "Merging",
  done: "Done",
  cancelled: "Cancelled",
};

export const PRIORITIES: Record<Priority, string> = {
  critical: "Critical",
  high: "High",
  medium: "Medium",
  low: "Low",
};

export const COMPLEXITIES: Record<Complexity, string> = {
  small: "Small",
  medium: "Medium",
  large: "Large",
  xlarge: "Extra large",
};

export const SPECIFICATION_STATUSES: Record<SpecificationStatus, string> = {
  draft: "Draft",
  planning: "Planning",
  ready: "Ready",
  in_progress: "In progress",
  ready_for_review: "Ready for review",
  in_review: "In review",
  reviewed: "Reviewed",
  completed: "Completed",
  archived: "Archived",
};

export const ROLES: Record<Role, string> = {
  read: "Read: looks",
  write: "Write: plans and works",
  ci: "CI: also reports merges",
  admin: "Admin: decides",
};

/** A name from the API, such as `leaseSeconds` or `in_review`, as words. */
export const spaced = (name: string): string => name.replace(/[_-]|(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase();

export const figure = (count: number): string => count.toLocaleString("en");

export const counted = (count: number, noun: string): string => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

/** In its largest whole unit, as "4m" or "3d". */
export function roughly(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m`;
  return seconds < 86_400 ? `${Math.floor(seconds / 3600)}h` : `${Math.floor(seconds / 86_400)}d`;
}

/** Work is counted in hours, however much there is. */
export function effort(minutes: number): string {
  const hours = Math.floor(minutes / 60);
  const rest = minutes % 60;
  return [hours > 0 && `${figure(hours)}h`, (rest > 0 || hours === 0) && `${rest}m`].filter(Boolean).join(" ");
}

export function fileSize(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function dayInWords(time: string): string {
  return new Date(time).toLocaleDateString("en", { dateStyle: "medium" });
}
