// What a webhook is sent, in each format.
import { Webhook } from "standardwebhooks";
import type { WebhookFormat } from "../../base/vocabulary.js";
import { boardUrl } from "../core/board-url.js";
import type { Event } from "../events/read-events.js";
import type { WebhookRow } from "./webhooks.js";

export interface Notice {
  /** The same on every try, so that a receiver can drop a repeat. */
  messageId: string;
  project: { id: string; name: string };
  event: Omit<Event, "id">;
}

const ZERO_WIDTH_SPACE = "\u200B";
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

/**
 * Slack acts on <…> and links bare addresses. Mattermost also reads Markdown, @name, ~channel and #tag. They share no
 * escape for those, so an invisible space breaks each one up. A backtick could swallow our own link.
 */
export function inertInChat(text: string): string {
  return text
    .replace(/\s+/g, " ")
    .replaceAll("`", "'")
    .replace(/[@#~\]]|[.:](?=\S)/g, `$&${ZERO_WIDTH_SPACE}`)
    .replace(/[&<>]/g, (sign) => ENTITIES[sign] ?? sign);
}

function pathOf({ type, data, entityId, specificationId }: Notice["event"]): string {
  if (type === "attention.raised") return String(data.path);
  if (entityId?.startsWith("tkt_") && type !== "ticket.deleted") return `/tickets/${entityId}`;
  return specificationId === undefined ? "/activity" : `/specifications/${specificationId}`;
}

const BODIES: Record<WebhookFormat, (notice: Notice, url: string) => object> = {
  json: ({ project, event }, url) => ({
    type: event.type,
    timestamp: event.createdAt,
    data: { ...event, projectId: project.id, url },
  }),
  slack: ({ project, event }, url) => ({
    text: `${inertInChat(`${project.name}: ${event.summary}`)}\n<${url}|Open in Specyard>`,
  }),
};

export function messageFor(
  { format, secret }: WebhookRow,
  notice: Notice,
  publicUrl: string,
): { headers: Record<string, string>; body: string } {
  const url = boardUrl(publicUrl, notice.project.id, pathOf(notice.event));
  const body = JSON.stringify(BODIES[format](notice, url));
  const now = new Date();
  const headers = {
    "content-type": "application/json",
    "webhook-id": notice.messageId,
    "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
    "webhook-signature": new Webhook(secret).sign(notice.messageId, now, body),
  };
  return { headers, body };
}
