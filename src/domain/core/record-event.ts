import { sql } from "drizzle-orm";
import { shortened } from "../../base/text.js";
import { events, NOW } from "../../db/schema/index.js";
import type { Scope } from "../../db/statement.js";
import { statement } from "../../db/statement.js";
import type { Caller } from "./caller.js";
import { serverIn, viaOf } from "./caller.js";
import type { EventData, EventType } from "./event-types.js";

/** A summary is one line of a log. A long reason stands whole in the ticket's thread. */
const SUMMARY_CHARACTERS = 2000;

/** What an event is about. A ticket, an epic or a blueprint can be passed as it is. */
export interface Subject {
  id?: string;
  specificationId?: string;
  epicId?: string;
}

export interface NewEvent {
  type: EventType;
  actor: string;
  actorId: string;
  via?: string;
  summary: string;
  data: object;
  entityId?: string;
  specificationId?: string;
  epicId?: string;
}

/** The part of a write transaction that collects its events. They are stored with its commit, in this order. */
export interface Outbox {
  readonly caller: Caller;
  readonly events: NewEvent[];
}

/** Every change calls this, in the transaction that makes it. */
export function recordEvent<Type extends EventType>(
  { caller, events }: Outbox,
  type: Type,
  { id, specificationId, epicId }: Subject,
  summary: string,
  data: EventData[Type],
): void {
  events.push({
    type,
    actor: caller.principal.name,
    actorId: caller.principal.id,
    via: caller.credential && viaOf(caller.credential),
    summary: shortened(summary, SUMMARY_CHARACTERS),
    data,
    entityId: id,
    specificationId: specificationId ?? (id?.startsWith("spec_") ? id : undefined),
    epicId: epicId ?? (id?.startsWith("epic_") ? id : undefined),
  });
}

/** The same outbox, for what the server notices in the course of someone's call. */
export function byServer({ caller, events }: Outbox): Outbox {
  return { caller: serverIn(caller.projectId), events };
}

const append = statement<{ rows: string }>()((db, { projectId, rows }) =>
  db.insert(events).select(sql`
    select ${projectId}, (select coalesce(max(id), 0) from events where project_id = ${projectId}) + n,
      e->>'type', e->>'actor', e->>'actorId', e->>'via', e->'data', e->>'summary',
      e->>'entityId', e->>'specificationId', e->>'epicId', ${NOW}
    from jsonb_array_elements(${rows}::jsonb) with ordinality as given(e, n)`),
);

export function storeEvents(scope: Scope, pending: readonly NewEvent[]): Promise<unknown> {
  return append(scope, { rows: JSON.stringify(pending) });
}
