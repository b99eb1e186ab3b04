CREATE TABLE "connection_secrets" (
	"hash" text PRIMARY KEY NOT NULL,
	"project_id" text NOT NULL,
	"connection_id" text NOT NULL,
	"kind" text NOT NULL,
	"expires_at" timestamp (3) with time zone NOT NULL,
	"used_at" timestamp (3) with time zone
);
--> statement-breakpoint
ALTER TABLE "connection_secrets" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "connections" (
	"project_id" text NOT NULL,
	"id" text NOT NULL,
	"token_id" text,
	"member_id" text,
	"client_id" text NOT NULL,
	"client_name" text NOT NULL,
	"redirect_uri" text NOT NULL,
	"code_challenge" text NOT NULL,
	"audience" text NOT NULL,
	"role" text NOT NULL,
	"expires_at" timestamp (3) with time zone NOT NULL,
	"last_used_at" timestamp (3) with time zone,
	"created_at" timestamp (3) with time zone DEFAULT statement_timestamp() NOT NULL,
	CONSTRAINT "connections_project_id_id_pk" PRIMARY KEY("project_id","id"),
	CONSTRAINT "connections_one_holder" CHECK (num_nonnulls(token_id, member_id) = 1)
);
--> statement-breakpoint
ALTER TABLE "connections" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "members" (
	"project_id" text NOT NULL,
	"id" text NOT NULL,
	"email" text NOT NULL,
	"role" text NOT NULL,
	"issuer" text,
	"subject" text,
	"created_at" timestamp (3) with time zone DEFAULT statement_timestamp() NOT NULL,
	CONSTRAINT "members_project_id_id_pk" PRIMARY KEY("project_id","id"),
	CONSTRAINT "members_email" UNIQUE("email","project_id"),
	CONSTRAINT "members_person" UNIQUE("subject","issuer","project_id")
);
--> statement-breakpoint
ALTER TABLE "members" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "oauth_clients" (
	"id" text PRIMARY KEY NOT NULL,
	"name" text NOT NULL,
	"redirect_uris" text[] DEFAULT '{}' NOT NULL,
	"used_at" timestamp (3) with time zone,
	"created_at" timestamp (3) with time zone DEFAULT statement_timestamp() NOT NULL
);
--> statement-breakpoint
ALTER TABLE "oauth_clients" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "person_sign_ins" (
	"hash" text PRIMARY KEY NOT NULL,
	"issuer" text NOT NULL,
	"subject" text NOT NULL,
	"email" text NOT NULL,
	"expires_at" timestamp (3) with time zone NOT NULL
);
--> statement-breakpoint
ALTER TABLE "person_sign_ins" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
ALTER TABLE "events" ADD COLUMN "via" text;--> statement-breakpoint
ALTER TABLE "tokens" ADD COLUMN "expires_at" timestamp (3) with time zone;--> statement-breakpoint
ALTER TABLE "tokens" ADD COLUMN "last_used_at" timestamp (3) with time zone;--> statement-breakpoint
ALTER TABLE "connection_secrets" ADD CONSTRAINT "connection_secrets_connection" FOREIGN KEY ("project_id","connection_id") REFERENCES "public"."connections"("project_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "connections" ADD CONSTRAINT "connections_token" FOREIGN KEY ("project_id","token_id") REFERENCES "public"."tokens"("project_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "connections" ADD CONSTRAINT "connections_member" FOREIGN KEY ("project_id","member_id") REFERENCES "public"."members"("project_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "members" ADD CONSTRAINT "members_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "connection_secrets_by_connection" ON "connection_secrets" USING btree ("connection_id","project_id");--> statement-breakpoint
CREATE POLICY "tenant" ON "connection_secrets" AS PERMISSIVE FOR ALL TO public USING (project_id = current_setting('specyard.project_id', true)) WITH CHECK (project_id = current_setting('specyard.project_id', true));--> statement-breakpoint
CREATE POLICY "tenant" ON "connections" AS PERMISSIVE FOR ALL TO public USING (project_id = current_setting('specyard.project_id', true)) WITH CHECK (project_id = current_setting('specyard.project_id', true));--> statement-breakpoint
CREATE POLICY "tenant" ON "members" AS PERMISSIVE FOR ALL TO public USING (project_id = current_setting('specyard.project_id', true)) WITH CHECK (project_id = current_setting('specyard.project_id', true));--> statement-breakpoint
CREATE POLICY "tenant" ON "person_sign_ins" AS PERMISSIVE FOR SELECT TO public USING (exists (select from members m where m.subject = person_sign_ins.subject and m.issuer = person_sign_ins.issuer));--> statement-breakpoint
GRANT SELECT, INSERT, UPDATE, DELETE ON members, connections, connection_secrets TO specyard_tenant;
--> statement-breakpoint
GRANT SELECT ON person_sign_ins TO specyard_tenant;
