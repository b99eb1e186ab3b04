import { Refusal } from "../../base/errors.js";
import { LIMITS } from "../../base/limits.js";

/** For a list that grows over many calls. One call's own lists are checked by its schema. */
export function withinListLimit<Item>(items: Item[], what: string): Item[] {
  if (items.length <= LIMITS.listItems) return items;
  throw new Refusal(
    "limit_exceeded",
    `A ticket or session holds at most ${LIMITS.listItems} ${what}. Leave these out, or split the ticket.`,
    { limit: LIMITS.listItems },
  );
}
