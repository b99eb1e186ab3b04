CREATE TABLE "forge_deliveries" (
	"project_id" text NOT NULL,
	"position" bigint NOT NULL,
	"forge_id" text NOT NULL,
	"delivery_id" text,
	"event" text NOT NULL,
	"outcome" text NOT NULL,
	"fact" jsonb,
	"fact_hash" text,
	"short_commit" text,
	"pull_request" integer,
	"ticket_ids" text[] DEFAULT '{}' NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT statement_timestamp() NOT NULL,
	CONSTRAINT "forge_deliveries_project_id_position_pk" PRIMARY KEY("project_id","position")
);
--> statement-breakpoint
ALTER TABLE "forge_deliveries" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "forges" (
	"project_id" text NOT NULL,
	"id" text NOT NULL,
	"provider" text NOT NULL,
	"secret" text NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT statement_timestamp() NOT NULL,
	CONSTRAINT "forges_project_id_id_pk" PRIMARY KEY("project_id","id"),
	CONSTRAINT "forges_id_unique" UNIQUE("id")
);
--> statement-breakpoint
ALTER TABLE "forges" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
ALTER TABLE "forge_deliveries" ADD CONSTRAINT "forge_deliveries_forge" FOREIGN KEY ("project_id","forge_id") REFERENCES "public"."forges"("project_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "forges" ADD CONSTRAINT "forges_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "tickets_with_links" ON "tickets" USING btree ("project_id") WHERE tickets.pull_requests <> '[]' and tickets.stage in ('open', 'merging');--> statement-breakpoint
CREATE INDEX "work_sessions_by_commit" ON "work_sessions" USING btree (lower(left("commit", 7)),"project_id") WHERE "commit" is not null;--> statement-breakpoint
CREATE POLICY "tenant" ON "forge_deliveries" AS PERMISSIVE FOR ALL TO public USING (project_id = current_setting('specyard.project_id', true)) WITH CHECK (project_id = current_setting('specyard.project_id', true));--> statement-breakpoint
CREATE POLICY "tenant" ON "forges" AS PERMISSIVE FOR ALL TO public USING (project_id = current_setting('specyard.project_id', true)) WITH CHECK (project_id = current_setting('specyard.project_id', true));--> statement-breakpoint
GRANT SELECT, INSERT, UPDATE, DELETE ON forges, forge_deliveries TO specyard_tenant;
