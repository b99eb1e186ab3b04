// Arguments that several backlog tools take.

import { z } from "zod";
import { id, listOf, title } from "../base/fields.js";
import { CLAIM_ORDERS } from "../base/vocabulary.js";
import { repository } from "../domain/tickets/input.js";

export const ticketId = id.describe('An id, or "#42"');
export const sessionId = id.optional().describe("From start_work_session; always send it");
export const fields = listOf(title, 50).optional().describe("Return only these fields");

export const readyFilter = {
  specificationId: id.optional(),
  orderBy: z.enum(CLAIM_ORDERS).optional(),
  repository: repository.optional(),
  tags: listOf(title).optional(),
};

/** `id` always stays, and `implementation.steps` keeps all of `implementation`. */
export function trimmedTo<Item extends object>(wanted: string[] | undefined): (item: Item) => Partial<Item> {
  if (!wanted) return (item) => item;
  const keep = new Set(["id", ...wanted.map((name) => name.split(".")[0])]);
  return (item) => Object.fromEntries(Object.entries(item).filter(([key]) => keep.has(key))) as Partial<Item>;
}
