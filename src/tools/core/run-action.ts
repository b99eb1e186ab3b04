import type { Page } from "../../base/page.js";
import type { Intake } from "./read-arguments.js";

/** A tool's answer, before a door has shaped it. */
export interface Reply {
  value: unknown;
  /** Shown to a model after the result. */
  notes: string[];
  /** The list that can end early: a field of `value`, or "" where `value` is that list. */
  page?: { field: string; offset: number; nextOffset?: number };
  /** How to get what is cut. Unset for a read, which is simply repeated with `readOn`. */
  rest?: string;
  readOn?: string;
}

export async function runAction<Context>(intake: Intake<Context>, context: Context): Promise<Reply> {
  const { action, args, notes, readOn } = intake;
  const value = await action.run(args, context);
  const offset = typeof args.offset === "number" ? args.offset : 0;
  const rest = action.role === "read" ? undefined : (action.rest ?? "Read it back with get or list.");
  const reply = { value, notes, rest, readOn };
  if (!action.bare) return { ...reply, page: action.page === undefined ? undefined : { field: action.page, offset } };
  const { items, nextOffset } = value as Page<unknown>;
  return { ...reply, value: items, page: { field: "", offset, nextOffset } };
}
