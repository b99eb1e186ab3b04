// Every type of event, with its `data`. Readers of the log rely on both, so this table is only added to.
import type { AttentionKind, ForgeProvider, Role, SpecificationStatus } from "../../base/vocabulary.js";

type Nothing = Record<never, never>;
type OfTicket<More = Nothing> = { ticketNumber: number } & More;
type OfSession<More = Nothing> = OfTicket<{ sessionId: string; agent: string } & More>;

export interface EventData
  extends Record<`specification.${SpecificationStatus}`, { from: SpecificationStatus }>,
    Record<`${"specification" | "epic" | "blueprint"}.${"created" | "updated"}`, Nothing>,
    Record<`blueprint.${"linked" | "unlinked"}`, { tickets: number }>,
    Record<`dependencies.${"created" | "deleted"}`, { count: number }>,
    Record<`finding.${"justified" | "unjustified"}`, { check: string }> {
  "project.updated": { fields: string[] };
  "token.created": { role: Role };
  "token.revoked": Nothing;
  "member.added": { role: Role };
  "member.updated": { role: Role };
  "member.removed": Nothing;
  "client.connected": { role: Role };
  "client.revoked": Nothing;
  "webhook.created": Nothing;
  "webhook.tested": { ok: boolean };
  "webhook.deleted": Nothing;
  "forge.created": { provider: ForgeProvider };
  "forge.deleted": { provider: ForgeProvider };

  "plan.imported": { epics: number; tickets: number };
  "epic.deleted": { tickets: number };
  "blueprint.deleted": Nothing;

  "ticket.created": OfTicket;
  "ticket.updated": OfTicket<{ fields: string[] }>;
  "ticket.deleted": OfTicket;
  "ticket.elected": OfTicket<{ path: string }>;
  "ticket.split": OfTicket<{ partIds: string[] }>;
  "ticket.cancelled": OfTicket;
  "ticket.reopened": OfTicket;
  "ticket.returned": OfTicket;
  "ticket.commented": OfTicket<{ entryId: string }>;
  "ticket.unblocked": OfTicket<{ questionId?: string }>;
  "ticket.pull_request_linked": OfTicket<{ url: string }>;
  "ticket.claimed": OfSession;
  "ticket.resumed": OfSession;
  "ticket.progressed": OfSession;
  "ticket.blocked": OfSession<{ questionId: string }>;
  "ticket.released": OfSession;
  "ticket.failed": OfSession<{ failures: number }>;
  "ticket.lapsed": OfSession;
  "ticket.completed": OfSession;
  "ticket.submitted": OfSession<{ branch: string; commit: string }>;
  "ticket.checked": OfTicket<{ name: string; commit: string; passed: boolean }>;
  "ticket.merged": OfTicket<{ commit: string }>;

  "contract.proposed": OfSession;
  "contract.withdrawn": OfSession;
  "contract.approved": OfTicket<{ digest: string; changes: number }>;
  "contract.declined": OfTicket<{ digest: string }>;
  "contract.broken": OfTicket<{ path: string; revision: number }>;
  "contract.acknowledged": { revision: number };
  "workspace.revised": { revision: number };
  "workspace.behind": { files: number };
  "workspace.synced": { files: number };
  "workspace.guarded": { path: string };
  "workspace.unguarded": { path: string };
  "workspace.pruned": { revisions: number };

  "feedback.submitted": { category: string };
  "feedback.resolved": { ticketId?: string };
  "attention.raised": { kind: AttentionKind; path: string };
}

export type EventType = keyof EventData;
