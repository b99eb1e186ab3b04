CREATE TABLE "events" (
	"project_id" text NOT NULL,
	"id" bigint NOT NULL,
	"type" text NOT NULL,
	"actor" text NOT NULL,
	"summary" text NOT NULL,
	"entity_id" text,
	"specification_id" text,
	"epic_id" text,
	"created_at" timestamp (3) with time zone DEFAULT statement_timestamp() NOT NULL,
	CONSTRAINT "events_project_id_id_pk" PRIMARY KEY("project_id","id")
);
--> statement-breakpoint
ALTER TABLE "events" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "idempotency_keys" (
	"project_id" text NOT NULL,
	"key" text NOT NULL,
	"arguments_hash" text NOT NULL,
	"result" json NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT statement_timestamp() NOT NULL,
	CONSTRAINT "idempotency_keys_project_id_key_pk" PRIMARY KEY("project_id","key")
);
--> statement-breakpoint
ALTER TABLE "idempotency_keys" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "projects" (
	"id" text PRIMARY KEY NOT NULL,
	"name" text NOT NULL,
	"settings" jsonb NOT NULL,
	"last_ticket_number" integer DEFAULT 0 NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT statement_timestamp() NOT NULL,
	"updated_at" timestamp (3) with time zone DEFAULT statement_timestamp() NOT NULL
);
--> statement-breakpoint
ALTER TABLE "projects" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "sign_ins" (
	"hash" text PRIMARY KEY NOT NULL,
	"project_id" text NOT NULL,
	"token_id" text NOT NULL,
	"expires_at" timestamp (3) with time zone NOT NULL
);
--> statement-breakpoint
ALTER TABLE "sign_ins" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "tokens" (
	"project_id" text NOT NULL,
	"id" text NOT NULL,
	"name" text NOT NULL,
	"role" text NOT NULL,
	"hash" text NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT statement_timestamp() NOT NULL,
	CONSTRAINT "tokens_project_id_id_pk" PRIMARY KEY("project_id","id"),
	CONSTRAINT "tokens_hash_unique" UNIQUE("hash")
);
--> statement-breakpoint
ALTER TABLE "tokens" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "blueprints" (
	"project_id" text NOT NULL,
	"id" text NOT NULL,
	"specification_id" text NOT NULL,
	"title" text NOT NULL,
	"category" text,
	"content" text NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT statement_timestamp() NOT NULL,
	"updated_at" timestamp (3) with time zone DEFAULT statement_timestamp() NOT NULL,
	CONSTRAINT "blueprints_project_id_id_pk" PRIMARY KEY("project_id","id")
);
--> statement-breakpoint
ALTER TABLE "blueprints" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "epics" (
	"project_id" text NOT NULL,
	"id" text NOT NULL,
	"specification_id" text NOT NULL,
	"position" integer NOT NULL,
	"title" text NOT NULL,
	"description" text,
	"ticket_count" integer DEFAULT 0 NOT NULL,
	"completed_ticket_count" integer DEFAULT 0 NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT statement_timestamp() NOT NULL,
	"updated_at" timestamp (3) with time zone DEFAULT statement_timestamp() NOT NULL,
	CONSTRAINT "epics_project_id_id_pk" PRIMARY KEY("project_id","id")
);
--> statement-breakpoint
ALTER TABLE "epics" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "feedback" (
	"project_id" text NOT NULL,
	"id" text NOT NULL,
	"category" text NOT NULL,
	"summary" text NOT NULL,
	"details" text,
	"status" text DEFAULT 'open' NOT NULL,
	"submitted_by" text NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT statement_timestamp() NOT NULL,
	"updated_at" timestamp (3) with time zone DEFAULT statement_timestamp() NOT NULL,
	CONSTRAINT "feedback_project_id_id_pk" PRIMARY KEY("project_id","id")
);
--> statement-breakpoint
ALTER TABLE "feedback" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "justifications" (
	"project_id" text NOT NULL,
	"specification_id" text NOT NULL,
	"entity_id" text NOT NULL,
	"check" text NOT NULL,
	"reason" text NOT NULL,
	"by" text NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT statement_timestamp() NOT NULL,
	CONSTRAINT "justifications_pk" PRIMARY KEY("project_id","specification_id","entity_id","check")
);
--> statement-breakpoint
ALTER TABLE "justifications" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "specifications" (
	"project_id" text NOT NULL,
	"id" text NOT NULL,
	"title" text NOT NULL,
	"description" text,
	"status" text DEFAULT 'draft' NOT NULL,
	"goals" text[] DEFAULT '{}' NOT NULL,
	"requirements" text[] DEFAULT '{}' NOT NULL,
	"guardrails" text[] DEFAULT '{}' NOT NULL,
	"tags" text[] DEFAULT '{}' NOT NULL,
	"ticket_count" integer DEFAULT 0 NOT NULL,
	"completed_ticket_count" integer DEFAULT 0 NOT NULL,
	"planning_started_by" text,
	"planning_started_at" timestamp (3) with time zone,
	"created_at" timestamp (3) with time zone DEFAULT statement_timestamp() NOT NULL,
	"updated_at" timestamp (3) with time zone DEFAULT statement_timestamp() NOT NULL,
	CONSTRAINT "specifications_project_id_id_pk" PRIMARY KEY("project_id","id")
);
--> statement-breakpoint
ALTER TABLE "specifications" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "dependencies" (
	"project_id" text NOT NULL,
	"ticket_id" text NOT NULL,
	"depends_on_id" text NOT NULL,
	"specification_id" text NOT NULL,
	CONSTRAINT "dependencies_ticket_id_depends_on_id_project_id_pk" PRIMARY KEY("ticket_id","depends_on_id","project_id")
);
--> statement-breakpoint
ALTER TABLE "dependencies" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "ticket_paths" (
	"project_id" text NOT NULL,
	"ticket_id" text NOT NULL,
	"origin" text NOT NULL,
	"path" text NOT NULL,
	CONSTRAINT "ticket_paths_ticket_id_origin_path_project_id_pk" PRIMARY KEY("ticket_id","origin","path","project_id")
);
--> statement-breakpoint
ALTER TABLE "ticket_paths" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "ticket_texts" (
	"project_id" text NOT NULL,
	"ticket_id" text NOT NULL,
	"terms" "tsvector" NOT NULL,
	CONSTRAINT "ticket_texts_ticket_id_project_id_pk" PRIMARY KEY("ticket_id","project_id")
);
--> statement-breakpoint
ALTER TABLE "ticket_texts" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "tickets" (
	"project_id" text NOT NULL,
	"id" text NOT NULL,
	"specification_id" text NOT NULL,
	"epic_id" text NOT NULL,
	"ticket_number" integer NOT NULL,
	"key" text,
	"title" text NOT NULL,
	"description" text,
	"complexity" smallint NOT NULL,
	"priority" smallint NOT NULL,
	"estimated_minutes" integer,
	"tags" text[] DEFAULT '{}' NOT NULL,
	"acceptance_criteria" jsonb DEFAULT '[]'::jsonb NOT NULL,
	"criteria_issued" integer DEFAULT 0 NOT NULL,
	"steps" jsonb DEFAULT '[]'::jsonb NOT NULL,
	"test_commands" text[] DEFAULT '{}' NOT NULL,
	"test_results" jsonb DEFAULT '[]'::jsonb NOT NULL,
	"contracts" jsonb DEFAULT '[]'::jsonb NOT NULL,
	"blueprint_ids" text[] DEFAULT '{}' NOT NULL,
	"pull_requests" jsonb DEFAULT '[]'::jsonb NOT NULL,
	"discoveries" jsonb DEFAULT '[]'::jsonb NOT NULL,
	"review_notes" text[] DEFAULT '{}' NOT NULL,
	"block_reason" text,
	"blocked_at" timestamp (3) with time zone,
	"completed_at" timestamp (3) with time zone,
	"plan_is_running" boolean DEFAULT false NOT NULL,
	"unfinished_dependencies" integer DEFAULT 0 NOT NULL,
	"chain_minutes" integer DEFAULT 0 NOT NULL,
	"changed_paths" text[] DEFAULT '{}' NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT statement_timestamp() NOT NULL,
	"updated_at" timestamp (3) with time zone DEFAULT statement_timestamp() NOT NULL,
	CONSTRAINT "tickets_by_number" PRIMARY KEY("project_id","ticket_number"),
	CONSTRAINT "tickets_by_id" UNIQUE("id","project_id")
);
--> statement-breakpoint
ALTER TABLE "tickets" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "work_sessions" (
	"project_id" text NOT NULL,
	"id" text NOT NULL,
	"ticket_id" text NOT NULL,
	"agent" text NOT NULL,
	"token_id" text NOT NULL,
	"status" text DEFAULT 'active' NOT NULL,
	"ended_by_holder" boolean DEFAULT false NOT NULL,
	"lease_expires_at" timestamp (3) with time zone NOT NULL,
	"base_revision" integer NOT NULL,
	"notes" text[] DEFAULT '{}' NOT NULL,
	"files" jsonb DEFAULT '[]'::jsonb NOT NULL,
	"tests" jsonb DEFAULT '[]'::jsonb NOT NULL,
	"discoveries" jsonb DEFAULT '[]'::jsonb NOT NULL,
	"summary" text,
	"branch" text,
	"commit" text,
	"block_reason" text,
	"created_at" timestamp (3) with time zone DEFAULT statement_timestamp() NOT NULL,
	"updated_at" timestamp (3) with time zone DEFAULT statement_timestamp() NOT NULL,
	CONSTRAINT "work_sessions_by_age" PRIMARY KEY("project_id","created_at","id"),
	CONSTRAINT "work_sessions_by_id" UNIQUE("id","project_id")
);
--> statement-breakpoint
ALTER TABLE "work_sessions" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "contents" (
	"project_id" text NOT NULL,
	"hash" text NOT NULL,
	"size" integer NOT NULL,
	"gzip" "bytea" NOT NULL,
	CONSTRAINT "contents_project_id_hash_pk" PRIMARY KEY("project_id","hash")
);
--> statement-breakpoint
ALTER TABLE "contents" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "file_versions" (
	"project_id" text NOT NULL,
	"path" text NOT NULL,
	"hash" text,
	"refs" text[] DEFAULT '{}' NOT NULL,
	"revision" integer NOT NULL,
	"replaced_in" integer,
	"author" text NOT NULL,
	"ticket_id" text,
	"created_at" timestamp (3) with time zone DEFAULT statement_timestamp() NOT NULL,
	CONSTRAINT "file_versions_project_id_path_revision_pk" PRIMARY KEY("project_id","path","revision")
);
--> statement-breakpoint
ALTER TABLE "file_versions" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "guarded_documents" (
	"project_id" text NOT NULL,
	"path" text NOT NULL,
	CONSTRAINT "guarded_documents_project_id_path_pk" PRIMARY KEY("project_id","path")
);
--> statement-breakpoint
ALTER TABLE "guarded_documents" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "proposals" (
	"project_id" text NOT NULL,
	"ticket_id" text NOT NULL,
	"reports" json NOT NULL,
	"needs_approval" boolean NOT NULL,
	"digest" text NOT NULL,
	"approval" jsonb,
	"created_at" timestamp (3) with time zone DEFAULT statement_timestamp() NOT NULL,
	"updated_at" timestamp (3) with time zone DEFAULT statement_timestamp() NOT NULL,
	CONSTRAINT "proposals_ticket_id_project_id_pk" PRIMARY KEY("ticket_id","project_id")
);
--> statement-breakpoint
ALTER TABLE "proposals" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "proposed_files" (
	"project_id" text NOT NULL,
	"ticket_id" text NOT NULL,
	"path" text NOT NULL,
	"hash" text,
	"refs" text[] DEFAULT '{}' NOT NULL,
	"base_revision" integer NOT NULL,
	CONSTRAINT "proposed_files_ticket_id_path_project_id_pk" PRIMARY KEY("ticket_id","path","project_id")
);
--> statement-breakpoint
ALTER TABLE "proposed_files" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "revisions" (
	"project_id" text NOT NULL,
	"revision" integer NOT NULL,
	"author" text NOT NULL,
	"ticket_id" text,
	"paths" text[] DEFAULT '{}' NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT statement_timestamp() NOT NULL,
	CONSTRAINT "revisions_project_id_revision_pk" PRIMARY KEY("project_id","revision")
);
--> statement-breakpoint
ALTER TABLE "revisions" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
ALTER TABLE "events" ADD CONSTRAINT "events_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "idempotency_keys" ADD CONSTRAINT "idempotency_keys_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "sign_ins" ADD CONSTRAINT "sign_ins_token" FOREIGN KEY ("project_id","token_id") REFERENCES "public"."tokens"("project_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "tokens" ADD CONSTRAINT "tokens_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "blueprints" ADD CONSTRAINT "blueprints_specification" FOREIGN KEY ("project_id","specification_id") REFERENCES "public"."specifications"("project_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "epics" ADD CONSTRAINT "epics_specification" FOREIGN KEY ("project_id","specification_id") REFERENCES "public"."specifications"("project_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "feedback" ADD CONSTRAINT "feedback_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "justifications" ADD CONSTRAINT "justifications_specification" FOREIGN KEY ("project_id","specification_id") REFERENCES "public"."specifications"("project_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "specifications" ADD CONSTRAINT "specifications_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "dependencies" ADD CONSTRAINT "dependencies_ticket" FOREIGN KEY ("project_id","ticket_id") REFERENCES "public"."tickets"("project_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "dependencies" ADD CONSTRAINT "dependencies_depends_on" FOREIGN KEY ("project_id","depends_on_id") REFERENCES "public"."tickets"("project_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "ticket_paths" ADD CONSTRAINT "ticket_paths_ticket" FOREIGN KEY ("project_id","ticket_id") REFERENCES "public"."tickets"("project_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "ticket_texts" ADD CONSTRAINT "ticket_texts_ticket" FOREIGN KEY ("project_id","ticket_id") REFERENCES "public"."tickets"("project_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "tickets" ADD CONSTRAINT "tickets_specification" FOREIGN KEY ("project_id","specification_id") REFERENCES "public"."specifications"("project_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "tickets" ADD CONSTRAINT "tickets_epic" FOREIGN KEY ("project_id","epic_id") REFERENCES "public"."epics"("project_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "work_sessions" ADD CONSTRAINT "work_sessions_ticket" FOREIGN KEY ("project_id","ticket_id") REFERENCES "public"."tickets"("project_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "contents" ADD CONSTRAINT "contents_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "file_versions" ADD CONSTRAINT "file_versions_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "guarded_documents" ADD CONSTRAINT "guarded_documents_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "proposals" ADD CONSTRAINT "proposals_ticket" FOREIGN KEY ("project_id","ticket_id") REFERENCES "public"."tickets"("project_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "proposed_files" ADD CONSTRAINT "proposed_files_ticket" FOREIGN KEY ("project_id","ticket_id") REFERENCES "public"."tickets"("project_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "revisions" ADD CONSTRAINT "revisions_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "events_by_specification" ON "events" USING btree ("project_id","specification_id","id");--> statement-breakpoint
CREATE INDEX "idempotency_keys_by_age" ON "idempotency_keys" USING btree ("created_at");--> statement-breakpoint
CREATE INDEX "sign_ins_by_token" ON "sign_ins" USING btree ("project_id","token_id");--> statement-breakpoint
CREATE INDEX "blueprints_by_specification" ON "blueprints" USING btree ("specification_id","project_id");--> statement-breakpoint
CREATE INDEX "epics_by_specification" ON "epics" USING btree ("specification_id","project_id","position");--> statement-breakpoint
CREATE INDEX "dependencies_by_depends_on" ON "dependencies" USING btree ("depends_on_id","project_id");--> statement-breakpoint
CREATE INDEX "dependencies_by_specification" ON "dependencies" USING btree ("specification_id","project_id");--> statement-breakpoint
CREATE INDEX "ticket_paths_by_path" ON "ticket_paths" USING btree ("path","project_id","origin");--> statement-breakpoint
CREATE INDEX "ticket_texts_by_term" ON "ticket_texts" USING gin ("terms") WITH (gin_pending_list_limit=256);--> statement-breakpoint
CREATE INDEX "tickets_by_specification" ON "tickets" USING btree ("specification_id","project_id","ticket_number");--> statement-breakpoint
CREATE INDEX "tickets_by_epic" ON "tickets" USING btree ("epic_id","project_id","ticket_number");--> statement-breakpoint
CREATE INDEX "tickets_next_by_complexity" ON "tickets" USING btree ("project_id","complexity","priority","ticket_number") WHERE tickets.completed_at is null and tickets.plan_is_running
  and tickets.unfinished_dependencies = 0 and tickets.block_reason is null;--> statement-breakpoint
CREATE INDEX "tickets_next_in_specification_by_complexity" ON "tickets" USING btree ("specification_id","project_id","complexity","priority","ticket_number") WHERE tickets.completed_at is null and tickets.plan_is_running
  and tickets.unfinished_dependencies = 0 and tickets.block_reason is null;--> statement-breakpoint
CREATE INDEX "tickets_next_by_priority" ON "tickets" USING btree ("project_id","priority","complexity","ticket_number") WHERE tickets.completed_at is null and tickets.plan_is_running
  and tickets.unfinished_dependencies = 0 and tickets.block_reason is null;--> statement-breakpoint
CREATE INDEX "tickets_next_in_specification_by_priority" ON "tickets" USING btree ("specification_id","project_id","priority","complexity","ticket_number") WHERE tickets.completed_at is null and tickets.plan_is_running
  and tickets.unfinished_dependencies = 0 and tickets.block_reason is null;--> statement-breakpoint
CREATE INDEX "tickets_next_by_chain" ON "tickets" USING btree ("project_id",chain_minutes desc,"priority","ticket_number") WHERE tickets.completed_at is null and tickets.plan_is_running
  and tickets.unfinished_dependencies = 0 and tickets.block_reason is null;--> statement-breakpoint
CREATE INDEX "tickets_next_in_specification_by_chain" ON "tickets" USING btree ("specification_id","project_id",chain_minutes desc,"priority","ticket_number") WHERE tickets.completed_at is null and tickets.plan_is_running
  and tickets.unfinished_dependencies = 0 and tickets.block_reason is null;--> statement-breakpoint
CREATE INDEX "work_sessions_by_ticket" ON "work_sessions" USING btree ("ticket_id","project_id","created_at");--> statement-breakpoint
CREATE UNIQUE INDEX "work_sessions_one_per_ticket" ON "work_sessions" USING btree ("project_id","ticket_id") WHERE status = 'active';--> statement-breakpoint
CREATE INDEX "file_versions_current" ON "file_versions" USING btree ("project_id","path") WHERE replaced_in is null;--> statement-breakpoint
CREATE INDEX "file_versions_by_hash" ON "file_versions" USING btree ("hash");--> statement-breakpoint
CREATE INDEX "proposed_files_by_hash" ON "proposed_files" USING btree ("hash");--> statement-breakpoint
CREATE POLICY "tenant" ON "events" AS PERMISSIVE FOR ALL TO public USING (project_id = current_setting('specyard.project_id', true)) WITH CHECK (project_id = current_setting('specyard.project_id', true));--> statement-breakpoint
CREATE POLICY "tenant" ON "idempotency_keys" AS PERMISSIVE FOR ALL TO public USING (project_id = current_setting('specyard.project_id', true)) WITH CHECK (project_id = current_setting('specyard.project_id', true));--> statement-breakpoint
CREATE POLICY "tenant" ON "projects" AS PERMISSIVE FOR ALL TO public USING (id = current_setting('specyard.project_id', true)) WITH CHECK (id = current_setting('specyard.project_id', true));--> statement-breakpoint
CREATE POLICY "tenant" ON "sign_ins" AS PERMISSIVE FOR ALL TO public USING (project_id = current_setting('specyard.project_id', true)) WITH CHECK (project_id = current_setting('specyard.project_id', true));--> statement-breakpoint
CREATE POLICY "tenant" ON "tokens" AS PERMISSIVE FOR ALL TO public USING (project_id = current_setting('specyard.project_id', true)) WITH CHECK (project_id = current_setting('specyard.project_id', true));--> statement-breakpoint
CREATE POLICY "tenant" ON "blueprints" AS PERMISSIVE FOR ALL TO public USING (project_id = current_setting('specyard.project_id', true)) WITH CHECK (project_id = current_setting('specyard.project_id', true));--> statement-breakpoint
CREATE POLICY "tenant" ON "epics" AS PERMISSIVE FOR ALL TO public USING (project_id = current_setting('specyard.project_id', true)) WITH CHECK (project_id = current_setting('specyard.project_id', true));--> statement-breakpoint
CREATE POLICY "tenant" ON "feedback" AS PERMISSIVE FOR ALL TO public USING (project_id = current_setting('specyard.project_id', true)) WITH CHECK (project_id = current_setting('specyard.project_id', true));--> statement-breakpoint
CREATE POLICY "tenant" ON "justifications" AS PERMISSIVE FOR ALL TO public USING (project_id = current_setting('specyard.project_id', true)) WITH CHECK (project_id = current_setting('specyard.project_id', true));--> statement-breakpoint
CREATE POLICY "tenant" ON "specifications" AS PERMISSIVE FOR ALL TO public USING (project_id = current_setting('specyard.project_id', true)) WITH CHECK (project_id = current_setting('specyard.project_id', true));--> statement-breakpoint
CREATE POLICY "tenant" ON "dependencies" AS PERMISSIVE FOR ALL TO public USING (project_id = current_setting('specyard.project_id', true)) WITH CHECK (project_id = current_setting('specyard.project_id', true));--> statement-breakpoint
CREATE POLICY "tenant" ON "ticket_paths" AS PERMISSIVE FOR ALL TO public USING (project_id = current_setting('specyard.project_id', true)) WITH CHECK (project_id = current_setting('specyard.project_id', true));--> statement-breakpoint
CREATE POLICY "tenant" ON "ticket_texts" AS PERMISSIVE FOR ALL TO public USING (project_id = current_setting('specyard.project_id', true)) WITH CHECK (project_id = current_setting('specyard.project_id', true));--> statement-breakpoint
CREATE POLICY "tenant" ON "tickets" AS PERMISSIVE FOR ALL TO public USING (project_id = current_setting('specyard.project_id', true)) WITH CHECK (project_id = current_setting('specyard.project_id', true));--> statement-breakpoint
CREATE POLICY "tenant" ON "work_sessions" AS PERMISSIVE FOR ALL TO public USING (project_id = current_setting('specyard.project_id', true)) WITH CHECK (project_id = current_setting('specyard.project_id', true));--> statement-breakpoint
CREATE POLICY "tenant" ON "contents" AS PERMISSIVE FOR ALL TO public USING (project_id = current_setting('specyard.project_id', true)) WITH CHECK (project_id = current_setting('specyard.project_id', true));--> statement-breakpoint
CREATE POLICY "tenant" ON "file_versions" AS PERMISSIVE FOR ALL TO public USING (project_id = current_setting('specyard.project_id', true)) WITH CHECK (project_id = current_setting('specyard.project_id', true));--> statement-breakpoint
CREATE POLICY "tenant" ON "guarded_documents" AS PERMISSIVE FOR ALL TO public USING (project_id = current_setting('specyard.project_id', true)) WITH CHECK (project_id = current_setting('specyard.project_id', true));--> statement-breakpoint
CREATE POLICY "tenant" ON "proposals" AS PERMISSIVE FOR ALL TO public USING (project_id = current_setting('specyard.project_id', true)) WITH CHECK (project_id = current_setting('specyard.project_id', true));--> statement-breakpoint
CREATE POLICY "tenant" ON "proposed_files" AS PERMISSIVE FOR ALL TO public USING (project_id = current_setting('specyard.project_id', true)) WITH CHECK (project_id = current_setting('specyard.project_id', true));--> statement-breakpoint
CREATE POLICY "tenant" ON "revisions" AS PERMISSIVE FOR ALL TO public USING (project_id = current_setting('specyard.project_id', true)) WITH CHECK (project_id = current_setting('specyard.project_id', true));