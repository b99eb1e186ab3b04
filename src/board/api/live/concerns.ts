// Which answers an event may have changed. Where nothing here says otherwise, it is all of them.
import type { Query } from "@tanstack/react-query";
import type { Event } from "../types.js";

/** Reads that only these events change, by the first part of their key. */
const CHANGED_ONLY_BY: Record<string, RegExp> = {
  session: /^(project|token|member)\./,
  account: /^(project|member)\./,
  tokens: /^token\./,
  members: /^member\./,
  connections: /^(client|member)\./,
  webhooks: /^(webhook|attention)\./,
  forges: /^(forge|ticket)\./,
  repositories:
    /^(specification|plan|epic)\.|^ticket\.(?!progressed|resumed|commented|checked|claimed|released|blocked|unblocked)/,
  feedback: /^feedback\./,
};

/** These change no status and no count: only their own ticket, the log, and when an agent was last seen. */
const MINOR = /^ticket\.(progressed|resumed|commented|checked|pull_request_linked)$/;
const SHOWS_EVERY_AGENT = /"type":"(activity|sessions)"/;
const SHOWS_WORK = /"(active|merging|review_specification)"/;

export function concerns({ type, entityId, specificationId, data }: Event, { queryKey, queryHash }: Query): boolean {
  const only = CHANGED_ONLY_BY[String(queryKey[0])];
  if (only) return only.test(type);
  if (!MINOR.test(type)) return true;
  const number = "ticketNumber" in data ? data.ticketNumber : undefined;
  const isOfThatTicket = [entityId, number, `#${number}`].some((name) => queryHash.includes(`"${name}"`));
  const isOfItsSpecification = queryHash.includes(`"${specificationId}"`);
  return isOfThatTicket || SHOWS_EVERY_AGENT.test(queryHash) || (isOfItsSpecification && SHOWS_WORK.test(queryHash));
}
