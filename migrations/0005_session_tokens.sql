CREATE TABLE "session_tokens" (
	"hash" text PRIMARY KEY NOT NULL,
	"project_id" text NOT NULL,
	"session_id" text NOT NULL,
	"token_id" text NOT NULL,
	CONSTRAINT "session_tokens_one_per_session" UNIQUE("project_id","session_id")
);
--> statement-breakpoint
ALTER TABLE "session_tokens" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
ALTER TABLE "work_sessions" ADD COLUMN "lease_seconds" integer;--> statement-breakpoint
ALTER TABLE "session_tokens" ADD CONSTRAINT "session_tokens_session" FOREIGN KEY ("project_id","session_id") REFERENCES "public"."work_sessions"("project_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "session_tokens" ADD CONSTRAINT "session_tokens_token" FOREIGN KEY ("project_id","token_id") REFERENCES "public"."tokens"("project_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "session_tokens_by_token" ON "session_tokens" USING btree ("project_id","token_id");--> statement-breakpoint
CREATE POLICY "tenant" ON "session_tokens" AS PERMISSIVE FOR ALL TO public USING (project_id = current_setting('specyard.project_id', true)) WITH CHECK (project_id = current_setting('specyard.project_id', true));--> statement-breakpoint
GRANT SELECT, INSERT, UPDATE, DELETE ON session_tokens TO specyard_tenant;
