ALTER TABLE "file_versions" ADD COLUMN "behind" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "tickets" ADD COLUMN "branch" text;--> statement-breakpoint
ALTER TABLE "tickets" ADD COLUMN "commit" text;--> statement-breakpoint
ALTER TABLE "tickets" ADD COLUMN "checks" jsonb DEFAULT '[]'::jsonb NOT NULL;--> statement-breakpoint
ALTER TABLE "tickets" ADD COLUMN "merged_commits" text[] DEFAULT '{}' NOT NULL;--> statement-breakpoint
ALTER TABLE "tickets" ADD COLUMN "no_change" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "tickets" ADD COLUMN "overdue_recorded" boolean DEFAULT false NOT NULL;--> statement-breakpoint
UPDATE projects SET settings = '{"mergeGate": false}'::jsonb || settings;
