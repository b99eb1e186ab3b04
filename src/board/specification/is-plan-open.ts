import type { Specification } from "../api/types.js";

/** Whether tickets can be added and edited without reopening the specification. */
export function isPlanOpen({ status }: Pick<Specification, "status">): boolean {
  return status === "planning" || status === "ready" || status === "in_progress";
}
