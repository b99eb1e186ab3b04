// The building blocks of every argument schema.
import { z } from "zod";
import { LIMITS } from "./limits.js";

const ISSUES_KEPT = 20;

export const title = z.string().trim().min(1).max(LIMITS.titleCharacters);
export const text = z.string().max(LIMITS.textCharacters).regex(/\S/, "must not be blank");
export const id = z.string().trim().min(1).max(100);
export const path = z.string().trim().min(1).max(LIMITS.pathCharacters);
export const wholeNumber = z.int().min(0).max(1_000_000_000);
export const revision = wholeNumber.min(1);

/** Exactly as sent: the intake repairs nothing inside it. Its size is bounded by the call's. */
export const documentText = z.string().meta({ verbatim: true });

export function listOf<Item extends z.ZodType>(item: Item, most: number = LIMITS.listItems): z.ZodArray<Item> {
  // zod spreads a list's issues into one call, and 120,000 of them overflow the stack.
  const keepFirstIssues = (_: unknown, { issues }: z.RefinementCtx) => void issues.splice(ISSUES_KEPT);
  return z
    .array(item)
    .max(most)
    .superRefine(keepFirstIssues, { when: () => true });
}

export const DEFAULT_PAGE = 20;
export const MAX_PAGE = 200;

export function paging(defaultLimit = DEFAULT_PAGE) {
  return { limit: z.int().min(1).max(MAX_PAGE).default(defaultLimit), offset: wholeNumber.default(0) };
}

const error = "must be a day or a time, as 2026-03-01 or 2026-03-01T09:00:00Z";
export const moment = z.union([z.iso.date({ error }), z.iso.datetime({ offset: true, error })], error);
