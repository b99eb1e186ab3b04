import { Refusal } from "../../base/errors.js";
import { newId } from "../../base/ids.js";
import { quoted } from "../../base/text.js";
import type { PullRequest } from "../../db/schema/index.js";
import { recordEvent } from "../core/record-event.js";
import type { Writer } from "../core/tenant.js";
import { setPullRequests } from "../lifecycle/links.js";
import { withinListLimit } from "../tickets/list-limit.js";
import type { TicketRow } from "../tickets/ticket.js";
import { labelOf, numberOf } from "../tickets/ticket.js";

/** By the shape of the path, since each of these can be hosted anywhere. */
const PROVIDERS = Object.entries({
  gitlab: /^\/(.+?)(?:\/-)?\/merge_requests\/(\d{1,9})(?:\/|$)/,
  bitbucket: /^\/(.+?)\/pull-requests\/(\d{1,9})(?:\/|$)/,
  azure: /^\/(.+?)\/pullrequest\/(\d{1,9})(?:\/|$)/,
  github: /^\/([^/]+\/[^/]+)\/pull\/(\d{1,9})(?:\/|$)/,
  gitea: /^\/([^/]+\/[^/]+)\/pulls\/(\d{1,9})(?:\/|$)/,
});

export function describeLink(address: string): Omit<PullRequest, "id"> {
  const url = URL.parse(address);
  if (!url || !["http:", "https:"].includes(url.protocol) || url.username || url.password) {
    throw new Refusal(
      "invalid_arguments",
      `url must be an http(s) address without credentials, such as https://github.com/acme/api/pull/42, not ${quoted(address)}.`,
    );
  }
  for (const [provider, pattern] of PROVIDERS) {
    const [, repository, number] = pattern.exec(url.pathname) ?? [];
    if (repository) return { url: url.href, provider, repository, number: Number(number) };
  }
  return { url: url.href, provider: "other" };
}

/** The same address again changes only its title. */
export async function addLink(tx: Writer, ticket: TicketRow, described: Omit<PullRequest, "id">): Promise<PullRequest> {
  const known = ticket.pullRequests.find(({ url }) => url === described.url);
  const link = { id: known?.id ?? newId("pr"), ...described, title: described.title ?? known?.title };
  if (!known || known.title !== link.title) {
    const pullRequests = withinListLimit(
      [...ticket.pullRequests.filter((each) => each !== known), link],
      "pull requests",
    );
    await setPullRequests(tx, ticket.id, pullRequests);
    const summary = `Linked ${link.url} to ${labelOf(ticket)}`;
    recordEvent(tx, "ticket.pull_request_linked", ticket, summary, { ...numberOf(ticket), url: link.url });
  }
  return link;
}
