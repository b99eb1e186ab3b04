-- The sizes behind the `bytes` columns. Postgres cannot inline the last two, so in SQL it would plan them on every write.
CREATE FUNCTION text_bytes(value text) RETURNS integer LANGUAGE sql IMMUTABLE AS $$ SELECT coalesce(octet_length(value), 0) $$;
--> statement-breakpoint
CREATE FUNCTION text_bytes(value text[]) RETURNS integer LANGUAGE plpgsql IMMUTABLE AS $$ BEGIN RETURN octet_length(value::text); END $$;
--> statement-breakpoint
CREATE FUNCTION text_bytes(value jsonb) RETURNS integer LANGUAGE plpgsql IMMUTABLE AS $$ BEGIN RETURN octet_length(value::text); END $$;
--> statement-breakpoint
CREATE TEMPORARY TABLE proposals_of_1_0 ON COMMIT DROP AS SELECT * FROM proposals;
--> statement-breakpoint
DELETE FROM proposals;
--> statement-breakpoint
ALTER TABLE proposals DROP COLUMN approval;
--> statement-breakpoint
CREATE TABLE "approvals" (
	"project_id" text NOT NULL,
	"ticket_id" text NOT NULL,
	"path" text NOT NULL,
	"by" text NOT NULL,
	"reason" text NOT NULL,
	"fingerprints" text[] DEFAULT '{}' NOT NULL,
	"comparisons" text[] DEFAULT '{}' NOT NULL,
	"given_at_revision" integer,
	"created_at" timestamp (3) with time zone DEFAULT statement_timestamp() NOT NULL,
	CONSTRAINT "approvals_ticket_id_path_project_id_pk" PRIMARY KEY("ticket_id","path","project_id")
);
--> statement-breakpoint
ALTER TABLE "approvals" ENABLE ROW LEVEL SECURITY;
--> statement-breakpoint
CREATE TABLE "dropped" (
	"project_id" text NOT NULL,
	"specification_id" text NOT NULL,
	"position" integer NOT NULL,
	"kind" text NOT NULL,
	"ticket_id" text NOT NULL,
	"ticket_number" integer NOT NULL,
	"title" text NOT NULL,
	"text" text NOT NULL,
	"by" text NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT statement_timestamp() NOT NULL,
	CONSTRAINT "dropped_specification_id_project_id_position_pk" PRIMARY KEY("specification_id","project_id","position")
);
--> statement-breakpoint
ALTER TABLE "dropped" ENABLE ROW LEVEL SECURITY;
--> statement-breakpoint
CREATE TABLE "landings" (
	"project_id" text NOT NULL,
	"position" integer NOT NULL,
	"ticket_id" text,
	"revision" integer NOT NULL,
	"reports" json NOT NULL,
	"breaks" boolean NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT statement_timestamp() NOT NULL,
	CONSTRAINT "landings_project_id_position_pk" PRIMARY KEY("project_id","position")
);
--> statement-breakpoint
ALTER TABLE "landings" ENABLE ROW LEVEL SECURITY;
--> statement-breakpoint
CREATE TABLE "thread_entries" (
	"project_id" text NOT NULL,
	"position" integer NOT NULL,
	"ticket_id" text NOT NULL,
	"kind" text NOT NULL,
	"author" text NOT NULL,
	"text" text NOT NULL,
	"session_id" text,
	"is_review_note" boolean DEFAULT false NOT NULL,
	"discovery" jsonb,
	"created_at" timestamp (3) with time zone DEFAULT statement_timestamp() NOT NULL,
	CONSTRAINT "thread_entries_project_id_position_pk" PRIMARY KEY("project_id","position")
);
--> statement-breakpoint
ALTER TABLE "thread_entries" ENABLE ROW LEVEL SECURITY;
--> statement-breakpoint
CREATE TABLE "unapproved_breaks" (
	"project_id" text NOT NULL,
	"revision" integer NOT NULL,
	"summary" text NOT NULL,
	"ticket_id" text,
	"created_at" timestamp (3) with time zone DEFAULT statement_timestamp() NOT NULL,
	CONSTRAINT "unapproved_breaks_project_id_revision_pk" PRIMARY KEY("project_id","revision")
);
--> statement-breakpoint
ALTER TABLE "unapproved_breaks" ENABLE ROW LEVEL SECURITY;
--> statement-breakpoint
DROP INDEX "tickets_next_by_complexity";
--> statement-breakpoint
DROP INDEX "tickets_next_in_specification_by_complexity";
--> statement-breakpoint
DROP INDEX "tickets_next_by_priority";
--> statement-breakpoint
DROP INDEX "tickets_next_in_specification_by_priority";
--> statement-breakpoint
DROP INDEX "tickets_next_by_chain";
--> statement-breakpoint
DROP INDEX "tickets_next_in_specification_by_chain";
--> statement-breakpoint
ALTER TABLE "events" ADD COLUMN "actor_id" text;
--> statement-breakpoint
ALTER TABLE "events" ADD COLUMN "data" jsonb;
--> statement-breakpoint
ALTER TABLE "epics" ADD COLUMN "cancelled_ticket_count" integer DEFAULT 0 NOT NULL;
--> statement-breakpoint
ALTER TABLE "feedback" ADD COLUMN "answer" text;
--> statement-breakpoint
ALTER TABLE "feedback" ADD COLUMN "ticket_id" text;
--> statement-breakpoint
ALTER TABLE "specifications" ADD COLUMN "kind" text DEFAULT 'feature' NOT NULL;
--> statement-breakpoint
ALTER TABLE "specifications" ADD COLUMN "repository" text;
--> statement-breakpoint
ALTER TABLE "specifications" ADD COLUMN "cancelled_ticket_count" integer DEFAULT 0 NOT NULL;
--> statement-breakpoint
ALTER TABLE "specifications" ADD COLUMN "review_asked_at" timestamp (3) with time zone;
--> statement-breakpoint
ALTER TABLE "specifications" ADD COLUMN "bytes" integer GENERATED ALWAYS AS (text_bytes(description) + text_bytes(goals) + text_bytes(requirements) + text_bytes(guardrails) + text_bytes(tags)) STORED NOT NULL;
--> statement-breakpoint
ALTER TABLE "tickets" ADD COLUMN "question_id" text;
--> statement-breakpoint
ALTER TABLE "tickets" ADD COLUMN "failures" integer DEFAULT 0 NOT NULL;
--> statement-breakpoint
ALTER TABLE "tickets" ADD COLUMN "abandoned_at" timestamp (3) with time zone;
--> statement-breakpoint
ALTER TABLE "tickets" ADD COLUMN "not_before" timestamp (3) with time zone;
--> statement-breakpoint
ALTER TABLE "tickets" ADD COLUMN "assignee" text;
--> statement-breakpoint
ALTER TABLE "tickets" ADD COLUMN "repository" text;
--> statement-breakpoint
ALTER TABLE "tickets" ADD COLUMN "has_own_repository" boolean DEFAULT false NOT NULL;
--> statement-breakpoint
ALTER TABLE "tickets" ADD COLUMN "discovered_from" text;
--> statement-breakpoint
ALTER TABLE "tickets" ADD COLUMN "ancestors" text[] DEFAULT '{}' NOT NULL;
--> statement-breakpoint
ALTER TABLE "tickets" ADD COLUMN "submitted_at" timestamp (3) with time zone;
--> statement-breakpoint
ALTER TABLE "tickets" ADD COLUMN "cancelled_at" timestamp (3) with time zone;
--> statement-breakpoint
ALTER TABLE "tickets" ADD COLUMN "stage" text GENERATED ALWAYS AS (case when cancelled_at is not null then 'cancelled' when completed_at is not null then 'done'
  when submitted_at is not null then 'merging' else 'open' end) STORED NOT NULL;
--> statement-breakpoint
ALTER TABLE "tickets" ADD COLUMN "bytes" integer GENERATED ALWAYS AS (text_bytes(description) + text_bytes(tags) + text_bytes(acceptance_criteria) + text_bytes(steps) + text_bytes(test_commands) + text_bytes(test_results) + text_bytes(contracts) + text_bytes(pull_requests)) STORED NOT NULL;
--> statement-breakpoint
ALTER TABLE "work_sessions" ADD COLUMN "ended_by" text;
--> statement-breakpoint
ALTER TABLE "work_sessions" ADD COLUMN "lapse_recorded" boolean DEFAULT false NOT NULL;
--> statement-breakpoint
ALTER TABLE "work_sessions" ADD COLUMN "thread_seen" integer DEFAULT 0 NOT NULL;
--> statement-breakpoint
ALTER TABLE "work_sessions" ADD COLUMN "failure" text;
--> statement-breakpoint
ALTER TABLE "work_sessions" ADD COLUMN "bytes" integer GENERATED ALWAYS AS (text_bytes(notes) + text_bytes(files) + text_bytes(tests) + text_bytes(discoveries) + text_bytes(summary) + text_bytes(block_reason) + text_bytes(failure)) STORED NOT NULL;
--> statement-breakpoint
ALTER TABLE "file_versions" ADD COLUMN "kind" text;
--> statement-breakpoint
ALTER TABLE "proposals" ADD COLUMN "judged_at" timestamp (3) with time zone;
--> statement-breakpoint
ALTER TABLE "proposals" ADD COLUMN "declined" boolean DEFAULT false NOT NULL;
--> statement-breakpoint
ALTER TABLE "proposed_files" ADD COLUMN "kind" text;
--> statement-breakpoint
ALTER TABLE "proposed_files" ADD COLUMN "session_id" text;
--> statement-breakpoint
ALTER TABLE "revisions" ADD COLUMN "deleted" text[] DEFAULT '{}' NOT NULL;
--> statement-breakpoint
ALTER TABLE "revisions" ADD COLUMN "reverted_to" integer;
--> statement-breakpoint
ALTER TABLE "revisions" ADD COLUMN "bytes" integer GENERATED ALWAYS AS (text_bytes(paths) + text_bytes(deleted)) STORED NOT NULL;
--> statement-breakpoint
ALTER TABLE "approvals" ADD CONSTRAINT "approvals_ticket" FOREIGN KEY ("project_id","ticket_id") REFERENCES "public"."tickets"("project_id","id") ON DELETE cascade ON UPDATE no action;
--> statement-breakpoint
ALTER TABLE "dropped" ADD CONSTRAINT "dropped_specification" FOREIGN KEY ("project_id","specification_id") REFERENCES "public"."specifications"("project_id","id") ON DELETE cascade ON UPDATE no action;
--> statement-breakpoint
ALTER TABLE "landings" ADD CONSTRAINT "landings_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE cascade ON UPDATE no action;
--> statement-breakpoint
ALTER TABLE "thread_entries" ADD CONSTRAINT "thread_entries_ticket" FOREIGN KEY ("project_id","ticket_id") REFERENCES "public"."tickets"("project_id","id") ON DELETE cascade ON UPDATE no action;
--> statement-breakpoint
ALTER TABLE "unapproved_breaks" ADD CONSTRAINT "unapproved_breaks_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE cascade ON UPDATE no action;
--> statement-breakpoint
CREATE INDEX "dropped_by_ticket" ON "dropped" USING btree ("ticket_id","project_id");
--> statement-breakpoint
CREATE INDEX "landings_by_ticket" ON "landings" USING btree ("ticket_id","project_id");
--> statement-breakpoint
CREATE INDEX "thread_entries_by_ticket" ON "thread_entries" USING btree ("ticket_id","project_id","position");
--> statement-breakpoint
CREATE INDEX "thread_entries_on_ticket" ON "thread_entries" USING btree ("ticket_id","project_id","position") WHERE (is_review_note or discovery is not null);
--> statement-breakpoint
CREATE INDEX "events_by_entity" ON "events" USING btree ("entity_id","project_id","id");
--> statement-breakpoint
CREATE UNIQUE INDEX "specifications_one_inbox" ON "specifications" USING btree ("project_id") WHERE kind = 'inbox';
--> statement-breakpoint
CREATE INDEX "tickets_deferred" ON "tickets" USING btree ("project_id","not_before") WHERE not_before is not null and stage = 'open';
--> statement-breakpoint
CREATE INDEX "tickets_merging" ON "tickets" USING btree ("project_id","submitted_at") WHERE stage = 'merging';
--> statement-breakpoint
CREATE INDEX "tickets_needing_a_person" ON "tickets" USING btree ("project_id") WHERE block_reason is not null or abandoned_at is not null;
--> statement-breakpoint
CREATE INDEX "work_sessions_by_lease" ON "work_sessions" USING btree ("lease_expires_at") WHERE work_sessions.status = 'active' and not work_sessions.lapse_recorded;
--> statement-breakpoint
CREATE INDEX "proposals_by_age" ON "proposals" USING btree ("project_id","created_at");
--> statement-breakpoint
CREATE INDEX "tickets_next_by_complexity" ON "tickets" USING btree ("project_id","complexity","priority","failures","ticket_number") WHERE tickets.stage = 'open' and tickets.plan_is_running
  and tickets.unfinished_dependencies = 0 and tickets.block_reason is null;
--> statement-breakpoint
CREATE INDEX "tickets_next_in_specification_by_complexity" ON "tickets" USING btree ("specification_id","project_id","complexity","priority","failures","ticket_number") WHERE tickets.stage = 'open' and tickets.plan_is_running
  and tickets.unfinished_dependencies = 0 and tickets.block_reason is null;
--> statement-breakpoint
CREATE INDEX "tickets_next_by_priority" ON "tickets" USING btree ("project_id","priority","failures","complexity","ticket_number") WHERE tickets.stage = 'open' and tickets.plan_is_running
  and tickets.unfinished_dependencies = 0 and tickets.block_reason is null;
--> statement-breakpoint
CREATE INDEX "tickets_next_in_specification_by_priority" ON "tickets" USING btree ("specification_id","project_id","priority","failures","complexity","ticket_number") WHERE tickets.stage = 'open' and tickets.plan_is_running
  and tickets.unfinished_dependencies = 0 and tickets.block_reason is null;
--> statement-breakpoint
CREATE INDEX "tickets_next_by_chain" ON "tickets" USING btree ("project_id",chain_minutes desc,"priority","failures","ticket_number") WHERE tickets.stage = 'open' and tickets.plan_is_running
  and tickets.unfinished_dependencies = 0 and tickets.block_reason is null;
--> statement-breakpoint
CREATE INDEX "tickets_next_in_specification_by_chain" ON "tickets" USING btree ("specification_id","project_id",chain_minutes desc,"priority","failures","ticket_number") WHERE tickets.stage = 'open' and tickets.plan_is_running
  and tickets.unfinished_dependencies = 0 and tickets.block_reason is null;
--> statement-breakpoint
CREATE POLICY "tenant" ON "approvals" AS PERMISSIVE FOR ALL TO public USING (project_id = current_setting('specyard.project_id', true)) WITH CHECK (project_id = current_setting('specyard.project_id', true));
--> statement-breakpoint
CREATE POLICY "tenant" ON "dropped" AS PERMISSIVE FOR ALL TO public USING (project_id = current_setting('specyard.project_id', true)) WITH CHECK (project_id = current_setting('specyard.project_id', true));
--> statement-breakpoint
CREATE POLICY "tenant" ON "landings" AS PERMISSIVE FOR ALL TO public USING (project_id = current_setting('specyard.project_id', true)) WITH CHECK (project_id = current_setting('specyard.project_id', true));
--> statement-breakpoint
CREATE POLICY "tenant" ON "thread_entries" AS PERMISSIVE FOR ALL TO public USING (project_id = current_setting('specyard.project_id', true)) WITH CHECK (project_id = current_setting('specyard.project_id', true));
--> statement-breakpoint
CREATE POLICY "tenant" ON "unapproved_breaks" AS PERMISSIVE FOR ALL TO public USING (project_id = current_setting('specyard.project_id', true)) WITH CHECK (project_id = current_setting('specyard.project_id', true));
--> statement-breakpoint
GRANT SELECT, INSERT ON thread_entries, landings TO specyard_tenant;
--> statement-breakpoint
GRANT SELECT, INSERT, UPDATE, DELETE ON dropped, approvals, unapproved_breaks TO specyard_tenant;
--> statement-breakpoint
-- The next two functions stay, since restoring an export of release 1.0 needs them too.
-- In 1.0 one row was a proposal, its approval, and the record of what landed.
CREATE FUNCTION upgrade_proposal_of_1_0(
  project text, ticket text, stored json, waits boolean, approval jsonb, created timestamptz, updated timestamptz
) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  -- A report may repeat a document's NUL or lone surrogate, which no JSON operator reads past.
  readable jsonb := regexp_replace(stored::text, '\\u(0000|d[89a-f][0-9a-f]{2})', '\\u0020', 'gi');
  landed_in integer := readable -> 0 ->> 'landedIn';
  is_refused boolean := readable @> '[{"needsApproval": true}]';
BEGIN
  IF landed_in IS NOT NULL THEN
    INSERT INTO landings (project_id, position, ticket_id, revision, reports, breaks, created_at)
    VALUES (project, (SELECT coalesce(max(position), 0) + 1 FROM landings WHERE project_id = project),
      ticket, landed_in, stored, readable @> '[{"passed": false}]', updated);
    RETURN;
  END IF;
  INSERT INTO proposals (project_id, ticket_id, reports, needs_approval, digest, declined, created_at, updated_at)
  VALUES (project, ticket, stored, is_refused, '', is_refused AND NOT waits, created, updated);
  INSERT INTO approvals (project_id, ticket_id, path, by, reason, comparisons, given_at_revision, created_at)
  SELECT project, ticket, report ->> 'path', approval ->> 'by', approval ->> 'reason',
    ARRAY(SELECT jsonb_array_elements_text(approval -> 'comparisons')),
    CASE WHEN report ? 'approval' THEN (report ->> 'comparedWith')::integer END, updated
  FROM jsonb_array_elements(readable) report WHERE approval IS NOT NULL;
END $$;
--> statement-breakpoint
-- `kept` lists what 1.0 kept on the tickets themselves: [{id, reviewNotes, discoveries}].
CREATE FUNCTION upgrade_project_of_1_0(project text, kept jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM proposals p WHERE project_id = project
    AND NOT EXISTS (SELECT FROM proposed_files f WHERE f.ticket_id = p.ticket_id AND f.project_id = project);

  UPDATE revisions r SET deleted = gone.paths FROM (
    SELECT revision, array_agg(path ORDER BY path COLLATE "C") AS paths FROM file_versions
    WHERE project_id = project AND hash IS NULL GROUP BY revision) gone
  WHERE r.project_id = project AND r.revision = gone.revision;

  -- The thread: questions and the notes of releases come from sessions, review notes and news of breaks from tickets,
  -- and answers from the log, which also says who wrote each note and when.
  WITH logged AS MATERIALIZED (
    SELECT entity_id, kind, actor, summary, created_at, row_number() OVER (PARTITION BY entity_id, kind ORDER BY id) AS n
    FROM (SELECT *, CASE WHEN type = 'contract.declined' THEN 'ticket.returned' ELSE type END AS kind FROM events) e
    WHERE project_id = project AND kind IN ('ticket.returned', 'contract.broken', 'ticket.unblocked', 'ticket.released')
  ), noted AS (
    SELECT k.*, t.updated_at FROM jsonb_to_recordset(kept) k (id text, "reviewNotes" jsonb, discoveries jsonb)
    JOIN tickets t ON t.id = k.id AND t.project_id = project
  ), entries (ticket_id, kind, author, text, session_id, created_at, n, is_review_note, discovery) AS (
    SELECT ticket_id, 'question', agent, block_reason, id, updated_at, 0, false, NULL::jsonb FROM work_sessions
    WHERE project_id = project AND block_reason IS NOT NULL
    UNION ALL
    SELECT ticket_id, 'comment', agent, notes[cardinality(notes)], id, updated_at, 0, false, NULL FROM work_sessions
    WHERE project_id = project AND status = 'released' AND ended_by_holder AND notes <> '{}'
    UNION ALL
    SELECT t.id, 'comment', coalesce(l.actor, 'Specyard'), note.text, NULL, coalesce(l.created_at, t.updated_at), note.n,
      true, NULL
    FROM noted t CROSS JOIN jsonb_array_elements_text(t."reviewNotes") WITH ORDINALITY note (text, n)
    LEFT JOIN logged l ON l.entity_id = t.id AND l.kind = 'ticket.returned' AND l.n = note.n
    UNION ALL
    SELECT t.id, 'notice', 'Specyard', found.item ->> 'summary', NULL, coalesce(l.created_at, t.updated_at), found.n,
      false, found.item - 'summary'
    FROM noted t CROSS JOIN jsonb_array_elements(t.discoveries) WITH ORDINALITY found (item, n)
    LEFT JOIN logged l ON l.entity_id = t.id AND l.kind = 'contract.broken' AND l.n = found.n
    UNION ALL
    SELECT t.id, CASE WHEN l.kind = 'ticket.released' OR l.summary = said.start THEN 'notice' ELSE 'answer' END, l.actor,
      CASE WHEN starts_with(l.summary, said.start || ': ') THEN substr(l.summary, length(said.start) + 3) ELSE l.summary END,
      NULL, l.created_at, l.n, false, NULL
    FROM logged l JOIN tickets t ON t.id = l.entity_id AND t.project_id = project,
      LATERAL (SELECT format('Cleared the block on #%s %s', t.ticket_number, t.title) AS start) said
    WHERE l.kind = 'ticket.unblocked' OR (l.kind = 'ticket.released' AND starts_with(l.summary, 'Took #'))
  )
  INSERT INTO thread_entries (project_id, position, ticket_id, kind, author, text, session_id, is_review_note, discovery, created_at)
  SELECT project, row_number() OVER (ORDER BY created_at, ticket_id COLLATE "C", kind DESC, n),
    ticket_id, kind, author, text, session_id, is_review_note, discovery, created_at FROM entries;

  UPDATE tickets t SET question_id = (
    SELECT 'cmt_' || max(position) FROM thread_entries e
    WHERE e.ticket_id = t.id AND e.project_id = project AND e.kind = 'question')
  WHERE project_id = project AND block_reason IS NOT NULL;

  UPDATE work_sessions SET
    thread_seen = (SELECT coalesce(max(position), 0) FROM thread_entries WHERE project_id = project),
    lapse_recorded = lease_expires_at <= now()
  WHERE project_id = project AND status = 'active';
  UPDATE tickets t SET abandoned_at = s.lease_expires_at FROM work_sessions s
  WHERE t.project_id = project AND s.project_id = project AND s.ticket_id = t.id AND s.status = 'active' AND s.lapse_recorded;
END $$;
--> statement-breakpoint
REVOKE ALL ON FUNCTION upgrade_proposal_of_1_0, upgrade_project_of_1_0 FROM PUBLIC;
--> statement-breakpoint
SELECT upgrade_proposal_of_1_0(project_id, ticket_id, reports, needs_approval, approval, created_at, updated_at)
FROM (SELECT * FROM proposals_of_1_0 ORDER BY ticket_id COLLATE "C") earlier;
--> statement-breakpoint
SELECT upgrade_project_of_1_0(id, (
  SELECT jsonb_agg(jsonb_build_object('id', t.id, 'reviewNotes', review_notes, 'discoveries', discoveries))
  FROM tickets t WHERE t.project_id = projects.id AND (review_notes <> '{}' OR discoveries <> '[]'))) FROM projects;
--> statement-breakpoint
ALTER TABLE "tickets" DROP COLUMN "discoveries", DROP COLUMN "review_notes";
--> statement-breakpoint
UPDATE projects SET settings = '{"maxAttempts": 3, "claimOrder": "complexity"}' || settings;
--> statement-breakpoint
-- A ticket's number is now one of its words.
UPDATE ticket_texts x SET terms = x.terms || setweight(to_tsvector('english', t.ticket_number::text), 'A')
FROM tickets t WHERE t.id = x.ticket_id AND t.project_id = x.project_id;
